import { Button, FileButton, List, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { updateSession } from '../api/session';
import { downloadBackup, exportPack, importPack, restoreBackup } from '../api/system';
import { ask } from '../components/dialogs';
import { count, iso } from '../lib/format';
import { saveFile } from '../lib/links';
import { Setting } from './Setting';

const today = () => iso(Date.now()).slice(0, 10);

export function Backups() {
  const backUp = useMutation({
    meta: { readOnly: true },
    mutationFn: downloadBackup,
    onSuccess: (backup) => saveFile(`axiom-backup-${today()}.redb`, backup),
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

export function Packs() {
  const save = useMutation({
    meta: { readOnly: true },
    mutationFn: exportPack,
    onSuccess: (pack) =>
      saveFile(`axiom-pack-${today()}.json`, new Blob([JSON.stringify(pack, null, 2)])),
  });
  const load = useMutation({
    mutationFn: importPack,
    onSuccess: ({ eventSources, subscriptions, warnings }) =>
      modals.open({
        title: `Imported ${count(eventSources, 'source')} and ${count(subscriptions, 'subscription')}`,
        children: (
          <>
            <Text size="sm">
              All are turned off. Give each source its token, and read each subscription’s routes
              before you turn it on.
            </Text>
            <List size="sm" mt="xs">
              {warnings.map((warning, index) => (
                <List.Item key={index}>{warning}</List.Item>
              ))}
            </List>
          </>
        ),
      }),
  });
  return (
    <Setting
      name="Pack"
      description="Your sources and subscriptions, without events or secrets, to share."
    >
      <Button variant="default" size="xs" loading={save.isPending} onClick={() => save.mutate()}>
        Export pack
      </Button>
      <ChooseFile label="Import…" isPending={load.isPending} onChoose={load.mutate} />
    </Setting>
  );
}

interface ChooseFileProps {
  label: string;
  isPending: boolean;
  onChoose: (file: File) => void;
}

function ChooseFile({ label, isPending, onChoose }: ChooseFileProps) {
  const reset = useRef<() => void>(null);
  const choose = (file: File | null) => {
    if (file) onChoose(file);
    // Otherwise choosing the same file again would do nothing.
    reset.current?.();
  };
  return (
    <FileButton resetRef={reset} onChange={choose}>
      {(props) => (
        <Button variant="default" size="xs" loading={isPending} {...props}>
          {label}
        </Button>
      )}
    </FileButton>
  );
}
