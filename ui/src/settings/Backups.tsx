import { Button, Stack, Table } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { updateSession } from '../api/session';
import { sourcesQuery } from '../api/sources';
import { discardRestore, downloadBackup, finishRestore, prepareRestore } from '../api/system';
import type { Schemas } from '../api/types';
import { ask } from '../components/dialogs';
import { Notice } from '../components/Tone';
import { saveFile } from '../lib/download';
import { count, fullTime, localDate, someOf } from '../lib/format';
import { isPolled } from '../sources/kinds';
import { ChooseFile, showRefusal } from './ChooseFile';
import { Setting } from './Setting';

export function Backups() {
  const restore = useMutation({
    meta: { readOnly: true, showsError: true },
    async mutationFn(file: File) {
      const preview = await prepareRestore(file);
      const isAgreed = await ask({
        title: `Restore ${file.name}?`,
        body: <RestorePreview preview={preview} />,
        confirm: 'Restore and restart',
        isDestructive: true,
      });
      if (!isAgreed) return discardRestore(preview.id);
      await finishRestore(preview.id);
      updateSession({ outage: 'restarting' });
    },
    onError: (error, file) => showRefusal(`${file.name} was not restored`, error),
  });
  return (
    <Setting name="Backup" description="One file with every event, source and subscription.">
      <DownloadBackup />
      <ChooseFile label="Restore…" isPending={restore.isPending} onChoose={restore.mutate} />
    </Setting>
  );
}

export function DownloadBackup() {
  const backUp = useMutation({
    meta: { readOnly: true },
    mutationFn: downloadBackup,
    onSuccess: (backup) => saveFile(`axiom-backup-${localDate(Date.now())}.redb`, backup),
  });
  return (
    <Button variant="default" size="xs" loading={backUp.isPending} onClick={() => backUp.mutate()}>
      Download backup
    </Button>
  );
}

type Contents = Schemas['StoreContents'];

const FACTS: Record<string, (contents: Contents) => string> = {
  Events: ({ events }) => events.toLocaleString(),
  'Newest event': ({ newestEvent }) => (newestEvent ? fullTime(newestEvent) : 'None'),
  Sources: ({ sources }) => someOf(sources) || 'None',
  Subscriptions: ({ subscriptions }) => someOf(subscriptions) || 'None',
  'Keep events': ({ retentionDays }) => (retentionDays ? count(retentionDays, 'day') : 'For ever'),
};

function RestorePreview({ preview: { present, backup } }: { preview: Schemas['RestorePreview'] }) {
  const { data: sources = [] } = useQuery(sourcesQuery);
  const intakeNames = sources.filter((source) => !isPolled(source)).map(({ name }) => name);
  return (
    <Stack gap="sm">
      <div>Axiom restarts with what the backup holds, in place of all that is here now.</div>
      <Table layout="fixed" horizontalSpacing={6} fz="sm">
        <Table.Thead>
          <Table.Tr>
            <Table.Td />
            <Table.Th>Here now</Table.Th>
            <Table.Th>In the backup</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {Object.entries(FACTS).map(([name, of]) => (
            <Table.Tr key={name}>
              <Table.Th scope="row" fw={500}>
                {name}
              </Table.Th>
              <Table.Td>{present ? of(present) : 'Cannot be read'}</Table.Td>
              <Table.Td>{of(backup)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {backup.overdueEvents > 0 && (
        <Notice tone="warning">
          The backup holds {count(backup.overdueEvents, 'event')} older than the{' '}
          {count(backup.retentionDays, 'day')} for which it keeps them. None is deleted until you
          agree, under Settings.
        </Notice>
      )}
      {intakeNames.length > 0 && (
        <Notice tone="warning">
          What programs have sent to {someOf(intakeNames)} since the backup does not come back,
          unless they send it again.
        </Notice>
      )}
      <div>
        What is replaced is kept in the data folder, and your secrets stay. What happened in Jira
        and GitHub since the backup is read again, and the restored subscriptions act on it again.
      </div>
    </Stack>
  );
}
