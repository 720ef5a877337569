import { useMutation, useQueryClient } from '@tanstack/react-query';
import { createSubscription, subscriptionQuery, updateSubscription } from '../api/subscriptions';
import type { Subscription } from '../api/types';
import type { Draft } from './draft';
import { carryOutReplay, planReplay, type ReplayPlan } from './replay';

interface Edit {
  draft: Draft;
  /** One of `replayChoices`. */
  replay: string;
  /** The version that the edit was made on. Absent for a new subscription. */
  base?: Subscription;
}

/** Saves, and asks before any stored event is sent. Gives undefined if the user says no. */
export function useSaveSubscription() {
  const queryClient = useQueryClient();
  // Apart from the save, so that its failure is not taken for the save's.
  const route = useMutation({
    mutationFn: ([plan, saved, wasOff]: [ReplayPlan, Subscription, boolean]) =>
      carryOutReplay(plan, saved, wasOff),
  });
  return useMutation({
    meta: { showsError: true },
    async mutationFn({ draft, replay, base }: Edit) {
      const plan = await planReplay(replay, draft, base);
      if (!plan) return undefined;
      const body = { ...draft, description: draft.description || null };
      const saved = await (base ? updateSubscription(base, body) : createSubscription(body));
      await route.mutateAsync([plan, saved, base?.enabled === false]).catch(() => undefined);
      queryClient.setQueryData(subscriptionQuery(saved.id).queryKey, saved);
      return saved;
    },
  });
}
