import { useSyncExternalStore } from 'react';

const TOKEN_KEY = 'axiom.token';

/** Why the server may be silent: it went away, or this page asked it to. */
export type Outage = 'lost' | 'quit' | 'restarting';

interface Session {
  token: string | null;
  /** The server has refused this token. */
  isRefused: boolean;
  outage: Outage | null;
}

let session: Session = { token: localStorage.getItem(TOKEN_KEY), isRefused: false, outage: null };
const listeners = new Set<() => void>();

export const currentSession = () => session;

export function updateSession(change: Partial<Session>): void {
  session = { ...session, ...change };
  listeners.forEach((listener) => listener());
}

export function watchSession(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useSession = () => useSyncExternalStore(watchSession, currentSession);

export const isConnected = ({ token, isRefused, outage }: Session) =>
  token !== null && !isRefused && outage === null;

export function keepToken(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
  updateSession({ token, isRefused: false });
}

// Launching Axiom signs in a new tab, which brings the older tabs back too.
window.addEventListener('storage', (event) => {
  if (event.key === TOKEN_KEY) updateSession({ token: event.newValue, isRefused: false });
});
