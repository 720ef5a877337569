import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { updateSession } from '../api/session';
import { downloadBackup, restoreBackup } from '../api/system';
import { ask } from '../components/dialogs';
import { saveFile } from '../lib/download';
import { localDate } from '../lib/format';
import { ChooseFile } from './ChooseFile';
import { Setting } from './Setting';

export function Backups() {
  const backUp = useMutation({
    meta: { readOnly: true },
    mutationFn: downloadBackup,
    onSuccess: (backup) => saveFile(`axiom-backup-${localDate(Date.now())}.redb`, backup),
  });
  const restore = useMutation({
    meta: { readOnly: true },
    async mutationFn(file: File) {
      const isAgreed = await ask({
        title: `Restore ${file.name}?`,
        body: 'Axiom restarts with the backup’s events, sources and subscriptions in place of the present ones. What it replaces is kept under backups in the data folder.',
        confirm: 'Restore and restart',
        isDestructive: true,
      });
      if (!isAgreed) return;
      await restoreBackup(file);
      updateSession({ outage: 'restarting' });
    },
  });
  return (
    <Setting name="Backup" description="One file with every event, source and subscription.">
      <Button
        variant="default"
        size="xs"
        loading={backUp.isPending}
        onClick={() => backUp.mutate()}
      >
        Download backup
      </Button>
      <ChooseFile label="Restore…" isPending={restore.isPending} onChoose={restore.mutate} />
    </Setting>
  );
}
