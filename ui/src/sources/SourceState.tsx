import type { SourceHealth } from '../api/types';
import { Status, type Tone } from '../components/Tone';

const STATES: Record<SourceHealth['state'], [Tone, string]> = {
  healthy: ['good', 'Healthy'],
  failing: ['bad', 'Failing'],
  'never-polled': ['accent', 'Loading'],
  disabled: ['neutral', 'Paused'],
};

export function SourceState({ health: { state, startsAt } }: { health: SourceHealth }) {
  if (state === 'healthy' && startsAt) return <Status tone="warning">Starts later</Status>;
  const [tone, label] = STATES[state];
  return <Status tone={tone}>{label}</Status>;
}
