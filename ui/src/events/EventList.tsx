import { Box, Text } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useState } from 'react';
import type { AxiomEvent } from '../api/types';
import { clockTime, dayName, fullTime, startOfDay } from '../lib/format';
import { useNow } from '../lib/useNow';
import { EventRow } from './EventRow';
import classes from './events.module.css';

interface Line {
  event: AxiomEvent;
  /** The heading over the day that `event` starts, rather than the event itself. */
  isDay: boolean;
}

interface EventListProps {
  events: AxiomEvent[];
  onNearEnd: (() => unknown) | undefined;
}

/** Only the rows in view are in the document, so a long list costs no more than a short one. */
export function EventList({ events, onNearEnd }: EventListProps) {
  const now = useNow();
  const [list, setList] = useState<HTMLElement | null>(null);
  const isNarrow = useMediaQuery('(max-width: 48em)', false, { getInitialValueInEffect: false });
  const lines = useMemo(() => withDayHeadings(events), [events]);
  // A new function tells the virtualizer that the heights have changed.
  const getItemKey = useMemo(
    () => (index: number) =>
      `${lines[index]?.event.id ?? ''} ${String(lines[index]?.isDay)} ${String(isNarrow)}`,
    [lines, isNarrow],
  );
  const rowHeight = isNarrow ? 76 : 56;
  const top = list ? list.getBoundingClientRect().top + window.scrollY : 0;
  const virtualizer = useWindowVirtualizer({
    count: lines.length,
    estimateSize: (index) => (lines[index]?.isDay ? 40 : rowHeight),
    getItemKey,
    overscan: 10,
    scrollMargin: Math.round(top),
  });

  const inView = virtualizer.getVirtualItems();
  const isNearEnd = (inView.at(-1)?.index ?? 0) > lines.length - 20;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, onNearEnd]);

  return (
    <Box ref={setList} pos="relative" style={{ height: virtualizer.getTotalSize() }}>
      {inView.map(({ index, key, start, size }) => {
        const line = lines[index];
        if (!line) return null;
        const { event } = line;
        const style = { top: start - virtualizer.options.scrollMargin, height: size };
        return line.isDay ? (
          <h2 key={key} className={classes.day} style={style}>
            {dayName(event.timestamp, now)}
          </h2>
        ) : (
          <article key={key} className={classes.listed} style={style}>
            <EventRow event={event}>
              <Text size="xs" c="dimmed" ff="monospace" visibleFrom="md">
                {event.type}
              </Text>
              <Text
                component="time"
                dateTime={event.timestamp}
                title={fullTime(event.timestamp)}
                size="xs"
                c="dimmed"
                ta="right"
                miw={{ sm: 58 }}
              >
                {clockTime(event.timestamp)}
              </Text>
            </EventRow>
          </article>
        );
      })}
    </Box>
  );
}

function withDayHeadings(events: AxiomEvent[]): Line[] {
  return events.flatMap((event, index) => {
    const previous = events[index - 1];
    const startsDay = !previous || startOfDay(previous.timestamp) !== startOfDay(event.timestamp);
    return (startsDay ? [true, false] : [false]).map((isDay) => ({ event, isDay }));
  });
}
