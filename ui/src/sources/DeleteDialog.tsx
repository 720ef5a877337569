import { Checkbox, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { deleteSource } from '../api/sources';
import type { Source } from '../api/types';
import { DialogButtons } from '../components/dialogs';
import { isPolled } from './kinds';

export function openDeleteDialog(source: Source, onDeleted: () => unknown): void {
  modals.open({
    title: `Delete ${source.name}?`,
    children: <DeleteForm source={source} onDeleted={onDeleted} />,
  });
}

function DeleteForm({ source, onDeleted }: { source: Source; onDeleted: () => unknown }) {
  const form = useForm({ initialValues: { withEvents: false } });
  const remove = useMutation({
    mutationFn: ({ withEvents }: typeof form.values) => deleteSource(source.id, withEvents),
    async onSuccess() {
      modals.closeAll();
      await onDeleted();
    },
  });
  return (
    <form onSubmit={form.onSubmit((values) => remove.mutate(values))}>
      <Stack gap="sm">
        <Text size="sm">
          {isPolled(source) ? 'Axiom stops polling it.' : 'Programs can no longer send it events.'}
          {source.secretName && ' Its token stays under Settings until you delete it there.'}
        </Text>
        <Checkbox
          label="Delete its events too"
          description="If you keep them, you can remove them later under Sources."
          {...form.getInputProps('withEvents', { type: 'checkbox' })}
        />
        <DialogButtons
          submit="Delete source"
          isDestructive
          isPending={remove.isPending}
          onCancel={modals.closeAll}
        />
      </Stack>
    </form>
  );
}
