import { useMutation } from '@tanstack/react-query';
import { updateSession } from '../api/session';
import { shutDown } from '../api/system';
import { ask } from '../components/dialogs';

export function useQuit(): () => void {
  const quit = useMutation({
    meta: { readOnly: true },
    mutationFn: shutDown,
    onSuccess: () => updateSession({ outage: 'quit' }),
  });
  const askFirst = async () => {
    const body =
      'Polling and deliveries stop. When you start it again, it catches up on what it missed.';
    if (await ask({ title: 'Quit Axiom?', body, confirm: 'Quit Axiom' })) quit.mutate();
  };
  return () => void askFirst();
}
