import { infiniteQueryOptions, keepPreviousData, queryOptions } from '@tanstack/react-query';
import { client, unwrap } from './client';
import { LIVE } from './live';
import type { AxiomEvent, EventQuery, HistogramQuery } from './types';

export const listEvents = (query: EventQuery, signal?: AbortSignal) =>
  unwrap(client.GET('/api/v1/stream/events', { params: { query }, signal }));

export const recentEventsQuery = (query: EventQuery) =>
  queryOptions({ queryKey: ['recent-events', query], queryFn: () => listEvents(query) });

export const eventQuery = (id: string) =>
  queryOptions({
    queryKey: ['event', id],
    queryFn: () => unwrap(client.GET('/api/v1/stream/events/{id}', { params: { path: { id } } })),
    staleTime: 'static',
  });

export const timelineQuery = ({ ref, eventSourceId }: AxiomEvent) =>
  infiniteQueryOptions({
    queryKey: [LIVE, 'timeline', ref, eventSourceId],
    queryFn: ({ pageParam }) =>
      listEvents({ ref, filterEventSourceId: eventSourceId, page: pageParam, limit: 25 }),
    initialPageParam: 1,
    getNextPageParam: ({ page, limit, totalCount }) =>
      page * limit < totalCount ? page + 1 : undefined,
  });

export const histogramQuery = (query: HistogramQuery) =>
  queryOptions({
    queryKey: [LIVE, 'histogram', query],
    queryFn: () => unwrap(client.GET('/api/v1/stream/events/histogram', { params: { query } })),
    placeholderData: keepPreviousData,
  });

/** How many events each source, project or repository, and type has. */
export const facetsQuery = queryOptions({
  queryKey: [LIVE, 'facets'],
  async queryFn() {
    const mixes = await unwrap(client.GET('/internal/events/facets'));
    const totalsBy = (member: 'eventSourceId' | 'scope' | 'type') => {
      const totals = new Map<string, number>();
      for (const mix of mixes) totals.set(mix[member], (totals.get(mix[member]) ?? 0) + mix.count);
      return [...totals.keys()]
        .filter(Boolean)
        .sort()
        .map((value) => ({ value, count: totals.get(value) ?? 0 }));
    };
    return {
      sources: totalsBy('eventSourceId'),
      scopes: totalsBy('scope'),
      types: totalsBy('type'),
    };
  },
});
