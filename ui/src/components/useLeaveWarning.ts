import { useWindowEvent } from '@mantine/hooks';
import { useEffect } from 'react';
import { useBlocker } from 'react-router';
import { ask } from './dialogs';

/** Asks before unsaved edits are lost. A navigation that replaces the page is the form's own. */
export function useLeaveWarning(hasEdits: boolean): void {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation, historyAction }) =>
      hasEdits &&
      (historyAction as string) !== 'REPLACE' &&
      currentLocation.pathname !== nextLocation.pathname,
  );

  useEffect(() => {
    if (blocker.state !== 'blocked') return;
    void ask({
      title: 'Discard your changes?',
      body: 'They have not been saved.',
      confirm: 'Discard',
      cancel: 'Keep editing',
      isDestructive: true,
    }).then((isDiscarded) => (isDiscarded ? blocker.proceed() : blocker.reset()));
  }, [blocker]);

  useWindowEvent('beforeunload', (event) => {
    if (hasEdits) event.preventDefault();
  });
}
