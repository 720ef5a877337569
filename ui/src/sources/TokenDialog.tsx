import { Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { getSource, testSource } from '../api/sources';
import type { PolledSource } from '../api/types';
import { DialogButtons, toast } from '../components/dialogs';
import { ErrorNotice } from '../components/Tone';
import { textAt } from '../lib/json';
import { Doubts } from './Doubts';
import { replaceToken } from './saveSource';
import { TokenInput } from './TokenInput';

export function openTokenDialog(source: PolledSource): void {
  modals.open({
    title: `Replace the token of ${source.name}`,
    children: <TokenForm source={source} />,
  });
}

function TokenForm({ source }: { source: PolledSource }) {
  const form = useForm({
    initialValues: { token: '', email: textAt(source.configuration, 'email') ?? '' },
    onValuesChange: (): void => save.reset(),
  });
  const save = useMutation({
    meta: { showsError: true },
    /** Answers with what the token cannot read, if that kept it from being saved. */
    async mutationFn(isInsisted: boolean): Promise<string[] | undefined> {
      const token = form.values.token.trim();
      const latest = await getSource(source.id);
      const edited = form.isDirty('email') && { email: form.values.email.trim() || undefined };
      // Tried first, so that a slip of the clipboard cannot replace a token that works.
      const { report, configuration } = await testSource({
        ...latest,
        configuration: { ...latest.configuration, ...edited },
        token,
      });
      if (!report.ok && !isInsisted) return [report.message];
      await replaceToken({ ...latest, configuration }, token);
      modals.closeAll();
      toast(
        report.ok
          ? 'The new token works, and is saved.'
          : 'The new token is saved, though it cannot read all of this source.',
      );
      return undefined;
    },
  });
  const doubts = save.data;
  return (
    <form onSubmit={form.onSubmit(() => save.mutate(doubts !== undefined))}>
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
        <Doubts
          title="This token cannot read all of the source, so it is not saved"
          doubts={doubts}
        />
        <DialogButtons
          submit={doubts ? 'Save anyway' : 'Test and save'}
          isPending={save.isPending}
          onCancel={modals.closeAll}
        />
      </Stack>
    </form>
  );
}
