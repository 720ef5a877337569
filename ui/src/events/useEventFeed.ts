import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useCallback, useEffect, useMemo } from 'react';
import { listEvents } from '../api/events';
import { LIVE } from '../api/live';
import type { EventPage } from '../api/types';
import { type Filters, toEventQuery } from './filters';

const PAGE_SIZE = 100;

/**
 * The pages that are being read, and beside them the newest page, which follows the live stream.
 * While `isHeld`, arrivals are only counted, and `showArrivals` brings them in.
 */
export function useEventFeed(filters: Filters, isHeld: boolean) {
  const queryClient = useQueryClient();
  const filterKey = JSON.stringify(filters);
  const getPage = (page: number, signal: AbortSignal) =>
    listEvents({ ...toEventQuery(filters), page, limit: PAGE_SIZE }, signal);

  const shown = useInfiniteQuery({
    queryKey: ['feed', filterKey],
    queryFn: ({ pageParam, signal }) => getPage(pageParam, signal),
    initialPageParam: 1,
    getNextPageParam: (last) => (last.items.length === PAGE_SIZE ? last.page + 1 : undefined),
    staleTime: 'static',
    placeholderData: keepPreviousData,
  });
  const first = shown.isPlaceholderData ? undefined : shown.data?.pages[0];

  const { data: newest } = useQuery({
    queryKey: [LIVE, 'feed', filterKey],
    queryFn: ({ signal }) => getPage(1, signal),
    enabled: first !== undefined,
    gcTime: 0,
  });

  const showArrivals = useCallback(() => {
    if (newest) queryClient.setQueryData(['feed', filterKey], { pages: [newest], pageParams: [1] });
  }, [queryClient, filterKey, newest]);

  const isBehind = first && newest && signature(first) !== signature(newest);
  const isWaiting = isHeld && Boolean(first?.items.length);
  useEffect(() => {
    if (isBehind && !isWaiting) showArrivals();
  }, [isBehind, isWaiting, showArrivals]);

  // Arrivals push events that were already read onto later pages, so a page may repeat some.
  const pages = shown.data?.pages;
  const events = useMemo(
    () => [
      ...new Map(pages?.flatMap((page) => page.items).map((event) => [event.id, event])).values(),
    ],
    [pages],
  );

  const arrivals = isBehind && isWaiting ? countArrivals(first, newest) : 0;
  return { query: shown, events, arrivals, showArrivals };
}

const signature = (page: EventPage) => [page.totalCount, ...page.items.map(({ id }) => id)].join();

function countArrivals(shown: EventPage, newest: EventPage): number {
  const known = new Set(shown.items.map(({ id }) => id));
  const unseen = newest.items.filter(({ id }) => !known.has(id)).length;
  return Math.max(unseen, newest.totalCount - shown.totalCount);
}
