import { fullTime, relativeTime } from '../lib/format';
import { useNow } from '../lib/useNow';

export function Time({ at }: { at: string }) {
  const now = useNow();
  return (
    <time dateTime={at} title={fullTime(at)}>
      {relativeTime(at, now)}
    </time>
  );
}
