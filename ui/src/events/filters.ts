import { useEffect } from 'react';
import { useLocation, useSearchParams } from 'react-router';
import type { EventQuery } from '../api/types';
import { clockTime, daysAgo, HOUR, shortDate } from '../lib/format';

const NAMES = [
  'q',
  'source',
  'scope',
  'type',
  'actor',
  'range',
  'since',
  'until',
  'validity',
  'mine',
] as const;

/** What narrows the event list. Each member is a parameter of the page's address. */
export type Filters = Partial<Record<(typeof NAMES)[number], string>>;

export const RANGES = [
  { value: '24h', label: 'Last 24 hours', days: 1 },
  { value: '7d', label: 'Last 7 days', days: 7 },
  { value: '30d', label: 'Last 30 days', days: 30 },
];

export const rangeDays = (filters: Filters) =>
  RANGES.find(({ value }) => value === filters.range)?.days;

/** Whether the time filter is one bar of the hourly chart. */
export const isOneHour = ({ since = '', until = '' }: Filters) =>
  Date.parse(until) - Date.parse(since) === HOUR;

export function spanName(filters: Filters): string | undefined {
  const { since, until } = filters;
  if (since && until && isOneHour(filters))
    return `${shortDate(since)}, ${clockTime(since)} to ${clockTime(until)}`;
  // `until` itself is outside the span.
  const lastDay = until && shortDate(Date.parse(until) - 1);
  if (since && lastDay) return [...new Set([shortDate(since), lastDay])].join(' to ');
  return since ? `since ${shortDate(since)}` : lastDay && `until ${lastDay}`;
}

export function useFilters() {
  const [parameters, setParameters] = useSearchParams();
  const filters: Filters = withValues(NAMES.map((name) => [name, parameters.get(name)]));
  const replace = (next: Filters) =>
    setParameters(withValues(Object.entries(next)), { replace: true });
  return {
    filters,
    isFiltered: Object.keys(filters).length > 0,
    change: (change: Filters) => replace({ ...filters, ...change }),
    clear: () => replace({}),
  };
}

function withValues(entries: [string, string | null | undefined][]): Record<string, string> {
  return Object.fromEntries(entries.flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** The filters that the store's indexes answer, but for time. The chart follows these too. */
export const toIndexedQuery = (filters: Filters) => ({
  filterEventSourceId: filters.source,
  scope: filters.scope,
  filterType: filters.type,
  filterActor: filters.actor,
  invalid: filters.validity ? filters.validity === 'invalid' : undefined,
});

export function toEventQuery(filters: Filters): EventQuery {
  const days = rangeDays(filters);
  return {
    ...toIndexedQuery(filters),
    q: filters.q,
    since: days ? daysAgo(days) : filters.since,
    until: filters.until,
    mine: filters.mine ? true : undefined,
  };
}

let lastSearch = '';

/** The list as it was last filtered, for the way back from an event. */
export const listAddress = () => `/events${lastSearch}`;

export function useRememberListAddress(): void {
  const { search } = useLocation();
  useEffect(() => {
    lastSearch = search;
  }, [search]);
}
