import { Group, Tooltip } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { histogramQuery } from '../api/events';
import { clockTime, count, iso, shortDate } from '../lib/format';
import { useNow } from '../lib/useNow';
import { emptyBars, fillBars } from './activity';
import classes from './events.module.css';
import { isOneHour, rangeDays, toIndexedQuery, useFilters } from './filters';

export function ActivityChart() {
  const { filters, change } = useFilters();
  const now = useNow();
  const days = rangeDays(filters) ?? (isOneHour(filters) ? 1 : 30);
  const empty = emptyBars(days, now);
  const start = empty[0]?.start ?? now;
  const histogram = useQuery(
    histogramQuery({ ...toIndexedQuery(filters), since: iso(start), bucket: 'hour' }),
  );
  const bars = fillBars(empty, histogram.data ?? []);
  const tallest = Math.max(1, ...bars.map((bar) => bar.count));
  const label = days === 1 ? clockTime : shortDate;
  const total = count(
    bars.reduce((sum, bar) => sum + bar.count, 0),
    'event',
  );
  const caption = `${total} in ${days === 1 ? '24 hours' : `${days} days`}${filters.q || filters.mine ? ', before search and Mine' : ''}`;

  return (
    <div>
      <div className={classes.chart} role="img" aria-label={`Activity: ${caption}`}>
        {bars.map((bar) => (
          <Tooltip
            key={bar.start}
            openDelay={0}
            label={`${label(bar.start)}: ${count(bar.count, 'event')}`}
          >
            <div
              className={classes.bar}
              data-chosen={filters.since === iso(bar.start) || undefined}
              onClick={() =>
                change({ range: undefined, since: iso(bar.start), until: iso(bar.end) })
              }
            >
              <span style={{ height: bar.count && `max(2px, ${(100 * bar.count) / tallest}%)` }} />
            </div>
          </Tooltip>
        ))}
      </div>
      <Group justify="space-between" mt={4} c="dimmed" fz="xs">
        <span>{label(start)}</span>
        <span>{histogram.error ? 'The chart could not be loaded' : histogram.data && caption}</span>
        <span>{days === 1 ? 'Now' : 'Today'}</span>
      </Group>
    </div>
  );
}
