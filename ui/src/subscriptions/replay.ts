import { countReplay } from '../api/subscriptions';
import type { Subscription } from '../api/types';
import { ask, toast } from '../components/dialogs';
import { count, daysAgo, iso } from '../lib/format';
import type { Draft } from './draft';

export const REPLAY_CHOICES = [
  { value: 'none', label: 'Leave them alone' },
  { value: '1', label: 'Route those of the last 24 hours' },
  { value: '7', label: 'Route those of the last 7 days' },
  { value: '30', label: 'Route those of the last 30 days' },
  { value: 'all', label: 'Route them all' },
];

/**
 * Counts what a replay would route, and asks. The answer holds the `processEventsFrom` to save,
 * if any, and is undefined when the user has thought better of it.
 */
export async function confirmReplay(
  choice: string,
  draft: Draft,
  saved: Subscription | undefined,
): Promise<{ processEventsFrom?: string } | undefined> {
  if (choice === 'none') return {};
  const processEventsFrom = choice === 'all' ? iso(0) : daysAgo(Number(choice));
  if (saved && Date.parse(saved.processEventsFrom) <= Date.parse(processEventsFrom)) {
    toast('The subscription already covers that time, so nothing is routed again.');
    return {};
  }
  const { eventTypes, filterExpression } = draft;
  const replay = await countReplay({
    subscriptionId: saved?.id,
    eventTypes,
    filterExpression,
    processEventsFrom,
  });
  if (replay.count === 0) {
    toast('No stored event of that time is left to route.');
    return {};
  }
  const events = count(replay.count, 'stored event');
  const isAgreed = await ask({
    title: `Route ${events}?`,
    body: `Each goes through the subscription’s routes ${draft.enabled ? 'now' : 'once it is turned on'}, as if it had just happened. That cannot be undone.`,
    confirm: `Route ${events}`,
  });
  return isAgreed ? { processEventsFrom } : undefined;
}
