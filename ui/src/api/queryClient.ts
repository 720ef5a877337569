import { notifications } from '@mantine/notifications';
import { MutationCache, onlineManager, QueryClient } from '@tanstack/react-query';
import { hasStatus } from './client';
import { currentSession, isConnected, watchSession } from './session';

declare module '@tanstack/react-query' {
  interface Register {
    mutationMeta: {
      /** The form shows the error itself, so no toast is needed. */
      showsError?: boolean;
      /** Nothing on the server changes, so nothing is read again. */
      readOnly?: boolean;
    };
  }
}

// "Online" means that Axiom answers. The browser's own notion is about the internet.
onlineManager.setEventListener((setOnline) => {
  const report = () => setOnline(isConnected(currentSession()));
  report();
  return watchSession(report);
});

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // These two pause the query until the connection is back. Other errors would only repeat.
      retry: (failures, error) => failures < 3 && (hasStatus(error, 0) || hasStatus(error, 401)),
      staleTime: 1000,
    },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.showsError) {
        notifications.show({ color: 'red', message: error.message, autoClose: 10_000 });
      }
    },
    // The server is on this computer: reading the page again is cheaper than tracking what changed.
    onSettled(_data, _error, _variables, _result, mutation) {
      if (!mutation.meta?.readOnly) void queryClient.invalidateQueries();
    },
  }),
});
