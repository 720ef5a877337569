import { Anchor, Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { deletedSourcesQuery, sourcesQuery } from '../api/sources';
import { NOTICE_SOURCE, sourcePath } from '../notices/notices';

/** What to call the source that an event names, which may have been deleted since. */
export function useSourceName(): (id: string) => string {
  const { data: sources } = useQuery(sourcesQuery);
  const { data: deleted } = useQuery(deletedSourcesQuery);
  return (id) => {
    if (id === NOTICE_SOURCE) return 'Axiom';
    const gone = deleted?.find((source) => source.id === id);
    return gone ? `${gone.name} (deleted)` : (sources?.find((it) => it.id === id)?.name ?? id);
  };
}

export function SourceLink({ id }: { id: string }) {
  return (
    <Anchor component={Link} to={sourcePath(id)} inherit>
      {useSourceName()(id)}
    </Anchor>
  );
}

/** Marks an event whose source was deleted. */
export function DeletedSourceBadge({ id }: { id: string }) {
  // A list mounts one for each row, and none of those is a reason to ask again.
  const { data: deleted } = useQuery({ ...deletedSourcesQuery, refetchOnMount: false });
  const source = deleted?.find((other) => other.id === id);
  if (!source) return null;
  const text = `${source.name} (deleted)`;
  return (
    <Badge flex="none" maw="min(220px, 30%)" title={text}>
      {text}
    </Badge>
  );
}
