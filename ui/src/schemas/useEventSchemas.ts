import { useQuery } from '@tanstack/react-query';
import { eventSchemaQuery, eventTypesQuery } from '../api/schemas';
import { schemaToPaths } from './schemaToPaths';

/** The list of event types, and one type's fields. Each is fetched once while the page is open. */
export function useEventSchemas(type: string) {
  const { data: eventTypes = [] } = useQuery(eventTypesQuery);
  const fields = useQuery({ ...eventSchemaQuery(type), select: schemaToPaths });
  return { eventTypes, fields };
}
