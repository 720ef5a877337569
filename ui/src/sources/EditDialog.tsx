import { Checkbox, NumberInput, SimpleGrid, Stack, TagsInput, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation, useQuery } from '@tanstack/react-query';
import { hasStatus } from '../api/client';
import { testSource, updateSource } from '../api/sources';
import type { Source } from '../api/types';
import { DialogButtons } from '../components/dialogs';
import { ErrorNotice, Notice } from '../components/Tone';
import { iso, localDate } from '../lib/format';
import { textAt } from '../lib/json';
import { KINDS, listSetting, scopesOf } from './kinds';
import { ScopesInput } from './ScopesInput';

export function openEditDialog(source: Source): void {
  modals.open({ title: `Edit ${source.name}`, size: 'lg', children: <EditForm source={source} /> });
}

function EditForm({ source }: { source: Source }) {
  const kind = source.sourceType;
  const { data: tested } = useQuery({
    queryKey: ['visible-scopes', source.id],
    queryFn: () => testSource(source),
    staleTime: 'static',
  });
  const form = useForm({
    initialValues: {
      name: source.name,
      description: source.description ?? '',
      baseUrl: source.baseUrl,
      pollInterval: source.pollInterval,
      firstDay: localDate(source.ingestFrom),
      scopes: scopesOf(source),
      extraFields: listSetting(source, 'extraFields'),
      email: textAt(source.configuration, 'email') ?? '',
      apiUrl: textAt(source.configuration, 'apiUrl') ?? '',
      isSameSite: false,
    },
    validate: { scopes: isNotEmpty('Pick at least one.') },
  });
  const save = useMutation({
    meta: { showsError: true },
    mutationFn({
      scopes,
      extraFields,
      email,
      apiUrl,
      firstDay,
      isSameSite,
      ...plain
    }: typeof form.values) {
      const jira = kind === 'jira' && {
        extraFields,
        email: email || undefined,
        apiUrl: apiUrl || undefined,
      };
      const configuration = { ...source.configuration, ...jira, [KINDS[kind].scopesKey]: scopes };
      const ingestFrom = form.isDirty('firstDay')
        ? iso(Date.parse(`${firstDay}T00:00`))
        : source.ingestFrom;
      return updateSource(
        { ...source, ...plain, description: plain.description || null, configuration, ingestFrom },
        isSameSite,
      );
    },
    onSuccess: () => modals.closeAll(),
  });

  return (
    <form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput label="Name" required data-autofocus {...form.getInputProps('name')} />
          <TextInput label="Site" required {...form.getInputProps('baseUrl')} />
        </SimpleGrid>
        <TextInput label="Description" {...form.getInputProps('description')} />
        <ScopesInput
          kind={kind}
          offered={tested?.report.scopes ?? []}
          {...form.getInputProps('scopes')}
        />
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <NumberInput
            label="Seconds between polls"
            required
            min={1}
            allowDecimal={false}
            hideControls
            {...form.getInputProps('pollInterval')}
          />
          <TextInput
            type="date"
            label="History from"
            description="An earlier day loads the gap."
            required
            {...form.getInputProps('firstDay')}
          />
        </SimpleGrid>
        {kind === 'jira' && (
          <>
            <TagsInput
              label="Extra fields"
              description="Changes to these become events too, from now on."
              placeholder="A field’s name, then Enter"
              {...form.getInputProps('extraFields')}
            />
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
              <TextInput label="Email" {...form.getInputProps('email')} />
              <TextInput
                label="API address"
                description="Only for a token with scopes."
                {...form.getInputProps('apiUrl')}
              />
            </SimpleGrid>
          </>
        )}
        {hasStatus(save.error, 409) ? (
          <Notice tone="warning" title="The stored events are from another address">
            Another site’s events could pass for duplicates of them, so connect that as a new
            source.
            <Checkbox
              label="It is the same site, at a new address"
              mt="xs"
              {...form.getInputProps('isSameSite', { type: 'checkbox' })}
            />
          </Notice>
        ) : (
          <ErrorNotice error={save.error} />
        )}
        <DialogButtons submit="Save" isPending={save.isPending} onCancel={modals.closeAll} />
      </Stack>
    </form>
  );
}
