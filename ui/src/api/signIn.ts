import { client, unwrap } from './client';
import { keepToken } from './session';

/** Trades the launcher's single-use link, `/login#code=…`, for the token. */
export async function signInFromLink(): Promise<void> {
  if (location.pathname !== '/login') return;
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  history.replaceState(null, '', '/');
  if (!code) return;
  try {
    keepToken((await unwrap(client.POST('/internal/login', { body: { code } }))).token);
  } catch {
    // A spent link does no harm: an earlier token still works, or the page says how to get in.
  }
}
