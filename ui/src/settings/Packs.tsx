import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { exportPack, previewPack } from '../api/system';
import { saveJson } from '../lib/download';
import { localDate } from '../lib/format';
import { ChooseFile, showRefusal } from './ChooseFile';
import { openImportDialog } from './ImportDialog';
import { Setting } from './Setting';

export function Packs() {
  const save = useMutation({
    meta: { readOnly: true },
    mutationFn: exportPack,
    onSuccess: (pack) => saveJson(`axiom-pack-${localDate(Date.now())}.json`, pack),
  });
  const load = useMutation({
    meta: { readOnly: true, showsError: true },
    mutationFn: previewPack,
    onSuccess: (preview, file) => openImportDialog(file.name, preview),
    onError: (error, file) => showRefusal(`${file.name} cannot be imported`, error),
  });
  return (
    <Setting
      name="Pack"
      description="Your sources and subscriptions, to share. It leaves out events, secrets, the login in an address and your account’s email. The rest of each route is in it as you typed it."
    >
      <Button variant="default" size="xs" loading={save.isPending} onClick={() => save.mutate()}>
        Export pack
      </Button>
      <ChooseFile label="Import…" isPending={load.isPending} onChoose={load.mutate} />
    </Setting>
  );
}
