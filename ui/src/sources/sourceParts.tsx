import { Anchor, Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link, useNavigate } from 'react-router';
import { facetsQuery } from '../api/events';
import { setPaused } from '../api/sources';
import type { Source } from '../api/types';
import { count } from '../lib/format';
import { openDeleteDialog } from './DeleteDialog';

export const BACK = { to: '/sources', label: 'Sources' };

export function StoredCount({ id }: { id: string }) {
  const { data: facets } = useQuery(facetsQuery);
  return (
    facets && (
      <Anchor component={Link} to={`/events?source=${id}`} inherit>
        {count(facets.sources.find(({ value }) => value === id)?.count ?? 0, 'event')}
      </Anchor>
    )
  );
}

export function PauseAndDelete({ source }: { source: Source }) {
  const navigate = useNavigate();
  const turn = useMutation({ mutationFn: (isPaused: boolean) => setPaused(source.id, isPaused) });
  return (
    <>
      <Button
        variant="default"
        size="xs"
        loading={turn.isPending}
        onClick={() => turn.mutate(source.enabled)}
      >
        {source.enabled ? 'Pause' : 'Resume'}
      </Button>
      <Button
        variant="default"
        size="xs"
        onClick={() => openDeleteDialog(source, () => navigate(BACK.to))}
      >
        Delete
      </Button>
    </>
  );
}
