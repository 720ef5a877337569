import type { Schemas } from '../api/types';
import { inPlainWords } from '../api/wording';
import { count } from '../lib/format';

export function pollOutcome(log: Schemas['PollLog']): string {
  if (log.status === 'error') return inPlainWords(log.message);
  if (log.eventsIngested === 0) return 'No new events';
  const stored = `${count(log.eventsIngested, 'event')} stored`;
  return log.eventsInvalid ? `${stored}, ${log.eventsInvalid.toLocaleString()} invalid` : stored;
}
