import { Checkbox, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { deleteSource } from '../api/sources';
import type { Source } from '../api/types';
import { DialogButtons } from '../components/dialogs';

export function openDeleteDialog({ id, name }: Source, onDeleted: () => unknown): void {
  modals.open({ title: `Delete ${name}?`, children: <DeleteForm id={id} onDeleted={onDeleted} /> });
}

function DeleteForm({ id, onDeleted }: { id: string; onDeleted: () => unknown }) {
  const form = useForm({ initialValues: { withEvents: false } });
  const remove = useMutation({
    mutationFn: ({ withEvents }: typeof form.values) => deleteSource(id, withEvents),
    async onSuccess() {
      modals.closeAll();
      await onDeleted();
    },
  });
  return (
    <form onSubmit={form.onSubmit((values) => remove.mutate(values))}>
      <Stack gap="sm">
        <Text size="sm">
          Axiom stops polling it. Its token stays under Settings until you delete it there.
        </Text>
        <Checkbox
          label="Delete its events too"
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
