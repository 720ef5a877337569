import type { SourceHealth } from '../api/types';
import { Status, type Tone } from '../components/Tone';

const STATES: Record<SourceHealth['state'], [Tone, string]> = {
  healthy: ['good', 'Healthy'],
  failing: ['bad', 'Failing'],
  'never-polled': ['accent', 'Loading'],
  disabled: ['neutral', 'Off'],
};

export function SourceState({ state }: Pick<SourceHealth, 'state'>) {
  const [tone, label] = STATES[state];
  return <Status tone={tone}>{label}</Status>;
}
