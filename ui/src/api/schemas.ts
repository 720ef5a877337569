import { queryOptions } from '@tanstack/react-query';
import { client, unwrap } from './client';

/** The schemas are part of the program, so each is read once. */
const FOR_EVER = { staleTime: 'static', gcTime: Infinity } as const;

const byType = (type: string) => ({ params: { path: { type } } });

export const eventTypesQuery = queryOptions({
  queryKey: ['event-types'],
  queryFn: () => unwrap(client.GET('/api/v1/schemas/events')),
  ...FOR_EVER,
});

export const eventSchemaQuery = (type: string) =>
  queryOptions({
    queryKey: ['event-schema', type],
    queryFn: (): Promise<Record<string, unknown>> =>
      unwrap(client.GET('/api/v1/schemas/events/{type}', byType(type))),
    ...FOR_EVER,
  });

export const schemaChangesQuery = (type: string) =>
  queryOptions({
    queryKey: ['schema-changes', type],
    queryFn: () => unwrap(client.GET('/internal/schemas/events/{type}/changes', byType(type))),
    ...FOR_EVER,
  });

export const getSchemaVersion = (type: string, version: string) =>
  unwrap(
    client.GET('/api/v1/schemas/events/{type}/versions/{version}', {
      params: { path: { type, version } },
    }),
  );
