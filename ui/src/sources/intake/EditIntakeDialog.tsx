import { Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { isEditConflict } from '../../api/client';
import { sourceQuery, updateSource } from '../../api/sources';
import type { Source } from '../../api/types';
import { DialogButtons } from '../../components/dialogs';
import { EditConflict } from '../../components/EditConflict';
import { ErrorNotice } from '../../components/Tone';
import { FoldersInput } from './FoldersInput';
import { configurationOf, LABELS, valuesOf } from './values';

export function openEditIntakeDialog(source: Source): void {
  modals.open({ title: `Edit ${source.name}`, size: 'lg', children: <EditForm opened={source} /> });
}

function EditForm({ opened }: { opened: Source }) {
  const [base, setBase] = useState(opened);
  const { data: latest = base } = useQuery(sourceQuery(opened.id));
  const form = useForm({ initialValues: valuesOf(opened) });
  const save = useMutation({
    meta: { showsError: true },
    mutationFn({ name, description, folders }: typeof form.values) {
      const configuration = { ...base.configuration, ...configurationOf(folders) };
      const draft = { ...base, name, description: description || null, configuration };
      return updateSource(draft, base.modifiedOn);
    },
    onSuccess: () => modals.closeAll(),
  });

  return (
    <form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Stack gap="sm">
        <TextInput label={LABELS.name} required data-autofocus {...form.getInputProps('name')} />
        <TextInput label={LABELS.description} {...form.getInputProps('description')} />
        <FoldersInput {...form.getInputProps('folders')} />
        {isEditConflict(save.error) ? (
          <EditConflict
            noun="source"
            labels={LABELS}
            base={valuesOf(base)}
            mine={form.values}
            theirs={valuesOf(latest)}
            onResolve={(values) => {
              setBase(latest);
              form.setValues(values);
              save.reset();
            }}
          />
        ) : (
          <ErrorNotice error={save.error} />
        )}
        <DialogButtons submit="Save" isPending={save.isPending} onCancel={modals.closeAll} />
      </Stack>
    </form>
  );
}
