import { useMutation, useQuery } from '@tanstack/react-query';
import { updateSession } from '../api/session';
import { instanceQuery, shutDown, troublesQuery } from '../api/system';
import { ask } from '../components/dialogs';

export function useQuit(): () => void {
  const quit = useMutation({
    meta: { readOnly: true },
    mutationFn: shutDown,
    onSuccess: () => updateSession({ outage: 'quit' }),
  });
  const isTemporary = useQuery(instanceQuery).data?.temporary;
  const isStoreGone = useQuery(troublesQuery).data?.isStoreGone;
  const askFirst = async () => {
    const body = isTemporary
      ? 'The demo’s data is deleted, with any subscription or secret that you made. To keep your subscriptions, export a pack under Settings first.'
      : isStoreGone
        ? 'Axiom’s data was deleted or replaced. What you still see here is lost, unless you download a backup first.'
        : 'Polling and deliveries stop, and programs cannot send it events. When you start it again, it catches up with Jira and GitHub.';
    if (await ask({ title: 'Quit Axiom?', body, confirm: 'Quit Axiom' })) quit.mutate();
  };
  return () => void askFirst();
}
