import type { Schemas } from '../api/types';
import { someOf } from '../lib/format';

/** "From Jira, GitHub · To Merges · Topic axiom.push". Empty if nothing gives or takes the type. */
export function usageInWords({ producers, consumers }: Schemas['TypeUsage']): string {
  const sources = producers.map(({ name, enabled }) => (enabled ? name : `${name} (paused)`));
  const subscriptions = consumers.map(({ name, enabled }) => (enabled ? name : `${name} (off)`));
  const topics = new Set(consumers.flatMap(({ enabled, topics }) => (enabled ? topics : [])));
  const parts = {
    From: sources,
    To: subscriptions,
    [topics.size === 1 ? 'Topic' : 'Topics']: [...topics],
  };
  return Object.entries(parts)
    .flatMap(([label, names]) => (names.length > 0 ? [`${label} ${someOf(names)}`] : []))
    .join(' · ');
}
