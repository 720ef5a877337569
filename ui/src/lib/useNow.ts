import { useSyncExternalStore } from 'react';

const TICK = 15_000;

function subscribe(onTick: () => void) {
  const timer = setInterval(onTick, TICK);
  return () => clearInterval(timer);
}

/** The time, rounded up to a tick, so that "2 minutes ago" keeps itself right. */
export function useNow(): number {
  return useSyncExternalStore(subscribe, () => Math.ceil(Date.now() / TICK) * TICK);
}
