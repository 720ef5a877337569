import { Button, List, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { exportPack, importPack } from '../api/system';
import { saveJson } from '../lib/download';
import { count, localDate } from '../lib/format';
import { ChooseFile } from './ChooseFile';
import { Setting } from './Setting';

export function Packs() {
  const save = useMutation({
    meta: { readOnly: true },
    mutationFn: exportPack,
    onSuccess: (pack) => saveJson(`axiom-pack-${localDate(Date.now())}.json`, pack),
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
