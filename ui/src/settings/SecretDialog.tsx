import { PasswordInput, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { createSecret, updateSecret } from '../api/system';
import type { Secret } from '../api/types';
import { DialogButtons, toast } from '../components/dialogs';
import { ErrorNotice } from '../components/Tone';
import { someOf } from '../lib/format';
import { useSecretUsers } from './useSecretUsers';

/** Edits a secret that has an id, and otherwise adds one. */
export function openSecretDialog(secret: Partial<Secret> = {}): void {
  modals.open({
    title: secret.id === undefined ? 'New secret' : 'Edit secret',
    children: <SecretForm secret={secret} />,
  });
}

function SecretForm({ secret: { id, name = '', description } }: { secret: Partial<Secret> }) {
  const form = useForm({ initialValues: { name, value: '', description: description ?? '' } });
  const users = someOf(useSecretUsers()(name));
  const save = useMutation({
    meta: { showsError: true },
    mutationFn(values: typeof form.values) {
      const body = { ...values, value: values.value || undefined };
      return id === undefined ? createSecret(body) : updateSecret(id, body);
    },
    onSuccess(saved) {
      modals.closeAll();
      const isRenamed = id !== undefined && saved.name !== name;
      toast(isRenamed ? `Renamed ${name} to ${saved.name}.` : `Saved ${saved.name}.`);
    },
  });
  return (
    <form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Stack gap="sm">
        <TextInput
          label="Name"
          placeholder="SLACK_URL"
          description={
            users &&
            (id === undefined
              ? `${users} will look for it under the name ${name}.`
              : `A new name is also given to all that uses it: ${users}.`)
          }
          required
          data-autofocus={!name || undefined}
          {...form.getInputProps('name')}
        />
        <PasswordInput
          label="Value"
          description={
            id === undefined ? 'It is never shown again.' : 'Leave it empty to keep the value.'
          }
          autoComplete="off"
          required={id === undefined}
          data-autofocus={name || undefined}
          {...form.getInputProps('value')}
        />
        <TextInput label="Description" {...form.getInputProps('description')} />
        <ErrorNotice error={save.error} />
        <DialogButtons submit="Save" isPending={save.isPending} onCancel={modals.closeAll} />
      </Stack>
    </form>
  );
}
