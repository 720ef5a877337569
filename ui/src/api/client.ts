import createClient from 'openapi-fetch';
import { textAt } from '../lib/json';
import type { paths } from './schema';
import { currentSession, updateSession } from './session';

class ApiError extends Error {
  /** `status` is the HTTP status, or 0 when the server did not answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

/** The headers of a save that must not undo one made since `modifiedOn` was read. */
export const ifUnchangedSince = (modifiedOn: string) => ({ 'If-Match': `"${modifiedOn}"` });

export const isEditConflict = (error: unknown) => hasStatus(error, 412);

export const client = createClient<paths>();

client.use({
  onRequest({ request, schemaPath }) {
    const { token } = currentSession();
    // The 401 for a spent login link says nothing about the token.
    if (token && schemaPath !== '/internal/login')
      request.headers.set('Authorization', `Bearer ${token}`);
  },
  onResponse({ request, response }) {
    const usedCurrentToken =
      request.headers.get('Authorization') === `Bearer ${currentSession().token ?? ''}`;
    if (response.status === 401 && usedCurrentToken) updateSession({ isRefused: true });
  },
  onError({ request }) {
    if (request.signal.aborted) return undefined;
    if (!currentSession().outage) updateSession({ outage: 'lost' });
    return new ApiError('Axiom is not answering. Start it, then try again.', 0);
  },
});

/** The body of a successful reply. Any other becomes an `ApiError` with the server's message. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  const message = textAt(error, 'message') ?? `Axiom answered with status ${response.status}.`;
  throw new ApiError(message, response.status);
}

/** Every item of a paged list. For settings, which are few; never for events. */
export async function allPages<T>(
  getPage: (query: { page: number; limit: number }) => Promise<{ items: T[]; totalCount: number }>,
): Promise<T[]> {
  const all: T[] = [];
  for (let page = 1; ; page++) {
    const { items, totalCount } = await getPage({ page, limit: 500 });
    all.push(...items);
    if (items.length === 0 || all.length >= totalCount) return all;
  }
}
