import { useQuery } from '@tanstack/react-query';
import { Navigate } from 'react-router';
import { recentEventsQuery } from '../api/events';
import { sourcesQuery } from '../api/sources';

/** The first run starts at the welcome page, and every later one at the events. */
export function Home() {
  const sources = useQuery(sourcesQuery);
  const events = useQuery(recentEventsQuery({ limit: 1 }));
  if (sources.isPending || events.isPending) return null;
  const isFirstRun = sources.data?.length === 0 && events.data?.items.length === 0;
  return <Navigate to={isFirstRun ? '/welcome' : '/events'} replace />;
}
