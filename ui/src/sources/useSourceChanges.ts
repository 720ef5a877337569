import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { deletedSourcesQuery, sourceHealthQuery } from '../api/sources';

/** Follows the sources that are added, edited or deleted in any tab, or by another program. */
export function useSourceChanges(): void {
  const queryClient = useQueryClient();
  const { data: sources } = useQuery(sourceHealthQuery);
  const { data: deleted } = useQuery({ ...deletedSourcesQuery, refetchInterval: 3000 });
  const versions = sources?.map(({ id, modifiedOn }) => [id, modifiedOn]).join();
  const ids = sources && deleted && [...sources, ...deleted].map(({ id }) => id).join();

  useChange(versions, () => void queryClient.invalidateQueries());
  useChange(ids, (before, now) => {
    if (before.split(',').every((id) => !id || now.split(',').includes(id))) return;
    // An event's own query never goes stale, since an event does not change.
    void queryClient.resetQueries({ queryKey: ['event'] });
    void queryClient.invalidateQueries();
  });
}

function useChange(value: string | undefined, onChange: (before: string, now: string) => void) {
  const last = useRef(value);
  useEffect(() => {
    if (value === undefined) return;
    if (last.current !== undefined && last.current !== value) onChange(last.current, value);
    last.current = value;
  });
}
