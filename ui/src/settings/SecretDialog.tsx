import { PasswordInput, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { createSecret, updateSecret } from '../api/system';
import type { Secret } from '../api/types';
import { DialogButtons, toast } from '../components/dialogs';
import { ErrorNotice } from '../components/Tone';
import { iso, localDate, someOf } from '../lib/format';
import { useSecretUsers } from './useSecretUsers';

/** Edits a secret that has an id, and otherwise adds one. */
export function openSecretDialog(
  secret: Partial<Secret> = {},
  onSaved?: (saved: Secret) => void,
): void {
  modals.open({
    title: secret.id === undefined ? 'New secret' : 'Edit secret',
    children: <SecretForm secret={secret} onSaved={onSaved} />,
  });
}

/** Local midnight. An emptied field removes the date, and an untouched one says nothing. */
function startOf(day: string | undefined): string | null | undefined {
  if (day === undefined) return undefined;
  return day ? iso(Date.parse(`${day}T00:00`)) : null;
}

interface SecretFormProps {
  secret: Partial<Secret>;
  onSaved?: (saved: Secret) => void;
}

function SecretForm({ secret, onSaved }: SecretFormProps) {
  const { id, name = '', description, expiresOn } = secret;
  const form = useForm({ initialValues: { name, value: '', description: description ?? '' } });
  // Until one is picked, the saved date stays with the saved value, and a new value has none.
  const [pickedDay, setPickedDay] = useState<string>();
  const savedDay = expiresOn && !form.values.value ? localDate(expiresOn) : '';
  const users = someOf(useSecretUsers()(name));
  const save = useMutation({
    meta: { showsError: true },
    mutationFn(values: typeof form.values) {
      const body = { ...values, value: values.value || undefined, expiresOn: startOf(pickedDay) };
      return id === undefined ? createSecret(body) : updateSecret(id, body);
    },
    onSuccess(saved) {
      modals.closeAll();
      onSaved?.(saved);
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
        <TextInput
          type="date"
          label="Expires on"
          description="Axiom gives a notice seven days before, and one day before. For a GitHub source’s token, it fills this in by itself."
          max="9998-12-31"
          value={pickedDay ?? savedDay}
          onChange={(event) => setPickedDay(event.currentTarget.value)}
        />
        <ErrorNotice error={save.error} />
        <DialogButtons submit="Save" isPending={save.isPending} onCancel={modals.closeAll} />
      </Stack>
    </form>
  );
}
