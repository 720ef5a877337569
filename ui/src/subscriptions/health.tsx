import type { SubscriptionHealth } from '../api/types';
import { Status } from '../components/Tone';

export const undelivered = ({ counts }: SubscriptionHealth) =>
  counts.failed + counts.exhausted + counts.filterError;

export function HealthStatus({ health }: { health: SubscriptionHealth }) {
  const { enabled, isReplaying, counts } = health;
  const stuck = counts.exhausted + counts.filterError;
  if (stuck > 0) return <Status tone="bad">{stuck.toLocaleString()} not delivered</Status>;
  if (!enabled) return <Status tone="neutral">Off</Status>;
  if (counts.failed > 0)
    return <Status tone="warning">Retrying {counts.failed.toLocaleString()}</Status>;
  if (isReplaying || counts.pending > 0) return <Status tone="accent">Delivering</Status>;
  return (
    <Status tone="good">
      {counts.completed > 0 ? `${counts.completed.toLocaleString()} delivered` : 'Listening'}
    </Status>
  );
}
