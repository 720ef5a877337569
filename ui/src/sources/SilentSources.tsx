import { Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { setPaused, sourceHealthQuery } from '../api/sources';
import type { SourceHealth } from '../api/types';
import { Time } from '../components/Time';
import { Notice } from '../components/Tone';
import { fullTime } from '../lib/format';

/** The sources that bring no events though nothing is wrong, which must not pass for quiet ones. */
export function SilentSources({ only }: { only?: string }) {
  const { data: sources = [] } = useQuery(sourceHealthQuery);
  return sources
    .filter(({ id }) => !only || id === only)
    .map((health) => <SilentSource key={health.id} health={health} />);
}

export function SilentSource({ health, isOnItsPage }: SilentSourceProps) {
  const { id, name, type, enabled, startsAt, lastSuccessAt } = health;
  const resume = useMutation({ mutationFn: () => setPaused(id, false) });
  if (!enabled) {
    const action = !isOnItsPage && (
      <Button
        size="xs"
        variant="default"
        loading={resume.isPending}
        onClick={() => resume.mutate()}
      >
        Resume
      </Button>
    );
    return (
      <Notice tone="neutral" title={`${name} is paused`} action={action}>
        {type === 'intake' ? (
          'Events that are sent to it are turned away until you resume it.'
        ) : (
          <>
            {lastSuccessAt && (
              <>
                It was last read <Time at={lastSuccessAt} />.{' '}
              </>
            )}
            Axiom catches up when you resume it.
          </>
        )}
      </Notice>
    );
  }
  if (!startsAt) return null;
  const action = !isOnItsPage && (
    <Button size="xs" variant="default" component={Link} to={`/sources/${id}`}>
      See source
    </Button>
  );
  return (
    <Notice tone="warning" title={`${name} starts in the future`} action={action}>
      It stores nothing that happens before {fullTime(startsAt)}. To change that, edit its “History
      from”.
    </Notice>
  );
}

interface SilentSourceProps {
  health: SourceHealth;
  isOnItsPage?: boolean;
}
