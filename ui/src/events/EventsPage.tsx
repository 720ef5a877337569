import { Box, Button, Stack, Text } from '@mantine/core';
import { useFocusWithin, useWindowEvent } from '@mantine/hooks';
import { ArrowUp } from 'lucide-react';
import { useState } from 'react';
import { Page } from '../components/Page';
import { LoadError, Loading } from '../components/States';
import { usePageKeys } from '../components/usePageKeys';
import { count } from '../lib/format';
import { FirstPolls } from '../sources/PollProgress';
import { SilentSources } from '../sources/SilentSources';
import { ActivityChart } from './ActivityChart';
import { EventList } from './EventList';
import classes from './events.module.css';
import { FilterBar } from './FilterBar';
import { useFilters, useRememberListAddress } from './filters';
import { NoEvents } from './NoEvents';
import { useEventFeed } from './useEventFeed';

export function EventsPage() {
  const { filters, isFiltered } = useFilters();
  useRememberListAddress();
  // Not mere hovering: a pointer that a click on the last page left here is reading nothing.
  const [isPointedAt, setPointedAt] = useState(false);
  const { ref: focusRef, focused } = useFocusWithin<HTMLDivElement>();
  // Until the browser has restored the scroll position, assume that there is one.
  const [isScrolled, setScrolled] = useState(() => window.scrollY > 0);
  useWindowEvent('scroll', () => setScrolled(window.scrollY > 0));
  const { query, events, arrivals, showArrivals } = useEventFeed(
    filters,
    isPointedAt || focused || isScrolled,
  );

  const jumpToArrivals = () => {
    showArrivals();
    window.scrollTo({ top: 0 });
  };
  usePageKeys([['n', jumpToArrivals]]);

  const first = query.data?.pages[0];
  const total =
    first &&
    `${first.totalCountExact === false ? 'At least ' : ''}${count(first.totalCount, 'event')}`;
  const canLoadMore = query.hasNextPage && !query.isFetching && !query.isError;

  return (
    <Page
      title="Events"
      actions={
        <Text size="sm" c="dimmed" mt={4}>
          {total}
        </Text>
      }
    >
      <Stack gap="md">
        <FirstPolls />
        <SilentSources only={filters.source} />
        {(isFiltered || first?.totalCount !== 0 || query.isPlaceholderData) && (
          <>
            <ActivityChart />
            <FilterBar />
          </>
        )}
      </Stack>
      <Box onMouseMove={() => setPointedAt(true)} onMouseLeave={() => setPointedAt(false)} mt="xs">
        <div className={classes.arrivals} role="status">
          {arrivals > 0 && (
            <Button
              size="xs"
              radius="xl"
              leftSection={<ArrowUp size={14} />}
              onClick={jumpToArrivals}
            >
              {count(arrivals, 'new event')}
            </Button>
          )}
        </div>
        <div ref={focusRef}>
          {events.length > 0 && (
            <EventList events={events} onNearEnd={canLoadMore ? query.fetchNextPage : undefined} />
          )}
        </div>
      </Box>
      <Box mt="sm">
        {query.error && <LoadError error={query.error} retry={query.refetch} />}
        {(query.isPending || query.isFetchingNextPage) && <Loading rows={6} />}
        {query.isSuccess && events.length === 0 && <NoEvents />}
      </Box>
    </Page>
  );
}
