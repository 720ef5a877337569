import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { allPages, client, unwrap } from './client';
import { LIVE } from './live';
import type { Schemas, SourceDraft, SourceTrial } from './types';

const byId = (id: string) => ({ params: { path: { id } } });

export const sourcesQuery = queryOptions({
  queryKey: ['sources'],
  queryFn: () =>
    allPages((query) => unwrap(client.GET('/api/v1/event-sources', { params: { query } }))),
});

export const sourceQuery = (id: string) =>
  queryOptions({
    queryKey: ['source', id],
    queryFn: () => unwrap(client.GET('/api/v1/event-sources/{id}', byId(id))),
  });

/** A failing source stores no event, so this is read on a timer too. */
export const sourceHealthQuery = queryOptions({
  queryKey: [LIVE, 'source-health'],
  queryFn: () => unwrap(client.GET('/api/v1/event-sources/health')),
  refetchInterval: 3000,
});

export const sourceStatusQuery = (id: string) =>
  queryOptions({
    queryKey: [LIVE, 'source-status', id],
    queryFn: () => unwrap(client.GET('/api/v1/event-sources/{id}/status', byId(id))),
    refetchInterval: ({ state }) => (state.data?.progress ? 500 : 2000),
  });

export const pollLogsQuery = (id: string, page: number) =>
  queryOptions({
    queryKey: [LIVE, 'poll-logs', id, page],
    queryFn: () =>
      unwrap(
        client.GET('/api/v1/event-sources/{id}/logs', {
          params: { path: { id }, query: { page, limit: 10 } },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: page === 1 && 5000,
  });

export const createSource = (body: SourceDraft) =>
  unwrap(client.POST('/api/v1/event-sources', { body }));

export const updateSource = (body: SourceDraft & { id: string }, sameSite?: boolean) =>
  unwrap(
    client.PUT('/api/v1/event-sources/{id}', {
      params: { path: { id: body.id }, query: { sameSite } },
      body,
    }),
  );

export const deleteSource = (id: string, deleteEvents: boolean) =>
  unwrap(
    client.DELETE('/api/v1/event-sources/{id}', {
      params: { path: { id }, query: { deleteEvents } },
    }),
  );

export const pollSource = (id: string) =>
  unwrap(client.POST('/api/v1/event-sources/{id}/poll', byId(id)));

export const verifySource = (id: string) =>
  unwrap(client.POST('/api/v1/event-sources/{id}/verify', byId(id)));

/**
 * Tries a source without saving it, and answers with the configuration that works: a Jira token
 * with scopes needs another address. A refusal by Jira or GitHub is an error like any other.
 */
export async function testSource(trial: SourceTrial) {
  const test = (body: SourceTrial) => unwrap(client.POST('/api/v1/event-sources/test', { body }));
  let report = await test(trial);
  let { configuration } = trial;
  if (report.suggestedApiUrl) {
    configuration = { ...configuration, apiUrl: report.suggestedApiUrl };
    if (!report.ok) report = await test({ ...trial, configuration });
  }
  // A token that signs in is of use, even if one of the projects is hidden from it.
  if (!report.ok && !report.account) throw new Error(report.message);
  return { report, configuration };
}

export const ghLoginQuery = (baseUrl: string | undefined) =>
  queryOptions({
    queryKey: ['gh-login', baseUrl],
    queryFn: () => unwrap(client.GET('/internal/gh-login', { params: { query: { baseUrl } } })),
    placeholderData: keepPreviousData,
  });

export const saveGhLogin = (body: Schemas['GhLoginToSave']) =>
  unwrap(client.POST('/internal/gh-login', { body }));
