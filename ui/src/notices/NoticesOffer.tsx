import { Button, Group } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { sourcesQuery } from '../api/sources';
import { createSubscription, recipesQuery, subscriptionsQuery } from '../api/subscriptions';
import { sampleDataQuery } from '../api/system';
import type { Subscription } from '../api/types';
import { toast } from '../components/dialogs';
import { Notice } from '../components/Tone';
import { draftFrom } from '../subscriptions/draft';

const RECIPE = 'axiom-needs-attention';

const takesFailures = ({ eventTypes }: Subscription) => eventTypes.includes('source.failing');

/** Offers the recipe for Axiom's own notices, from the first real source until it is answered. */
export function NoticesOffer() {
  const [isAnswered, setAnswered] = useLocalStorage({
    key: 'axiom.answered-notices-offer',
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const { data: sources } = useQuery(sourcesQuery);
  const { data: sampleData } = useQuery(sampleDataQuery);
  const hasRealSource = Boolean(sources?.length) && sampleData?.loaded === false;
  return hasRealSource && !isAnswered && <Offer onAnswered={() => setAnswered(true)} />;
}

function Offer({ onAnswered }: { onAnswered: () => void }) {
  const queryClient = useQueryClient();
  const { data: subscriptions } = useQuery(subscriptionsQuery);
  const recipe = useQuery(recipesQuery).data?.find(({ id }) => id === RECIPE);
  const accept = useMutation({
    async mutationFn(offered: NonNullable<typeof recipe>) {
      // Another browser may have accepted meanwhile.
      const latest = await queryClient.query({ ...subscriptionsQuery, staleTime: 0 });
      if (!latest.some(takesFailures)) await createSubscription(draftFrom(offered));
    },
    onSuccess() {
      onAnswered();
      toast('Turned on. You can change it under Subscriptions.');
    },
  });
  if (!recipe || !subscriptions || subscriptions.some(takesFailures)) return null;

  const action = (
    <Group gap="xs">
      <Button size="xs" loading={accept.isPending} onClick={() => accept.mutate(recipe)}>
        Notify me
      </Button>
      <Button size="xs" variant="default" onClick={onAnswered}>
        No thanks
      </Button>
    </Group>
  );
  return (
    <Notice tone="accent" title="Be told when something breaks?" action={action}>
      Even with no tab open, Axiom can show a desktop notification when a source keeps failing, a
      token is about to expire or a delivery is given up.
    </Notice>
  );
}
