import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Inbox, SearchX } from 'lucide-react';
import { Link } from 'react-router';
import { sourceHealthQuery } from '../api/sources';
import { Empty, Loading } from '../components/States';
import { useFilters } from './filters';

export function NoEvents() {
  const { isFiltered, clear } = useFilters();
  const { data: sources } = useQuery(sourceHealthQuery);
  if (isFiltered) {
    return (
      <Empty
        icon={SearchX}
        title="No events match"
        actions={
          <Button variant="default" onClick={clear}>
            Show all events
          </Button>
        }
      >
        Try fewer words or fewer filters.
      </Empty>
    );
  }
  if (!sources || sources.some(({ state }) => state === 'never-polled'))
    return <Loading rows={6} />;
  return sources.length > 0 ? (
    <Empty
      icon={Inbox}
      title="No events yet"
      actions={
        <Button variant="default" component={Link} to="/sources">
          Check the sources
        </Button>
      }
    >
      {sources.every(({ state }) => state === 'healthy')
        ? `They appear here after ${sources.every(({ type }) => type === 'intake') ? 'a program sends one' : 'something changes in your projects or repositories'}.`
        : 'A source is paused or failing, so its changes are not being read.'}
    </Empty>
  ) : (
    <Empty
      icon={Inbox}
      title="No events yet"
      actions={
        <Button component={Link} to="/welcome">
          Get started
        </Button>
      }
    >
      Connect Jira or GitHub, or look around with sample data.
    </Empty>
  );
}
