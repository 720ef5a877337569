import { HOUR, startOfDay } from '../lib/format';

interface Bar {
  start: number;
  end: number;
  count: number;
}

/** The last 24 hours by the hour, or the last `days` by the local day, with no gaps. */
export function emptyBars(days: number, now: number): Bar[] {
  if (days === 1) {
    const first = Math.floor(now / HOUR) - 23;
    return Array.from({ length: 24 }, (_, hour) => ({
      start: (first + hour) * HOUR,
      end: (first + hour + 1) * HOUR,
      count: 0,
    }));
  }
  return Array.from({ length: days }, (_, day) => ({
    start: startOfDay(now, day + 1 - days),
    end: startOfDay(now, day + 2 - days),
    count: 0,
  }));
}

/** The server's days are UTC, so the chart asks for hours and adds them up itself. */
export function fillBars(bars: Bar[], hours: { bucketStart: string; count: number }[]): Bar[] {
  const counts = hours.map(({ bucketStart, count }) => ({ at: Date.parse(bucketStart), count }));
  return bars.map((bar) => ({
    ...bar,
    count: counts
      .filter(({ at }) => at >= bar.start && at < bar.end)
      .reduce((sum, { count }) => sum + count, 0),
  }));
}
