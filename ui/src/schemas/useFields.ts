import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { recentEventsQuery } from '../api/events';
import { observedPaths } from './observedPaths';
import { useEventSchemas } from './useEventSchemas';

/** A type's fields by its schema, and those seen in `sourceData` lately. */
export function useFields(type: string) {
  const schemas = useEventSchemas(type);
  const ofType = useQuery(recentEventsQuery({ filterType: type, limit: 100 }));
  // With no event of this type yet, others of its family are the best guide.
  const ofFamily = useQuery({
    ...recentEventsQuery({ filterType: type.split('.')[0], limit: 100 }),
    enabled: ofType.data?.items.length === 0,
  });
  const events = ofType.data?.items.length ? ofType.data.items : ofFamily.data?.items;
  const observed = useMemo(() => observedPaths(events ?? []), [events]);
  return { ...schemas, observed };
}
