import { Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { testSource } from '../api/sources';
import type { Source } from '../api/types';
import { DialogButtons, toast } from '../components/dialogs';
import { ErrorNotice } from '../components/Tone';
import { textAt } from '../lib/json';
import { replaceToken } from './saveSource';
import { TokenInput } from './TokenInput';

export function openTokenDialog(source: Source): void {
  modals.open({
    title: `Replace the token of ${source.name}`,
    children: <TokenForm source={source} />,
  });
}

function TokenForm({ source }: { source: Source }) {
  const form = useForm({
    initialValues: { token: '', email: textAt(source.configuration, 'email') ?? '' },
  });
  const save = useMutation({
    meta: { showsError: true },
    async mutationFn(values: typeof form.values) {
      const token = values.token.trim();
      const edited = { ...source.configuration, email: values.email.trim() || undefined };
      // Tried first, so that a slip of the clipboard cannot replace a token that works.
      const { configuration } = await testSource({ ...source, configuration: edited, token });
      await replaceToken({ ...source, configuration }, token);
    },
    onSuccess() {
      modals.closeAll();
      toast('The new token works, and is saved.');
    },
  });
  return (
    <form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Stack gap="sm">
        {source.sourceType === 'jira' && (
          <TextInput label="Email" {...form.getInputProps('email')} />
        )}
        <TokenInput
          kind={source.sourceType}
          baseUrl={source.baseUrl}
          required
          withAsterisk={false}
          data-autofocus
          {...form.getInputProps('token')}
        />
        <ErrorNotice error={save.error} />
        <DialogButtons
          submit="Test and save"
          isPending={save.isPending}
          onCancel={modals.closeAll}
        />
      </Stack>
    </form>
  );
}
