import { Checkbox, List, PasswordInput, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { modals } from '@mantine/modals';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { importPack, instanceQuery, type PackPreview } from '../api/system';
import type { Schemas } from '../api/types';
import { inPlainWords } from '../api/wording';
import { DialogButtons } from '../components/dialogs';
import { Row, Rows } from '../components/Panel';
import { ErrorNotice, Notice } from '../components/Tone';
import { count } from '../lib/format';
import { type Choices, chosenPack, firstChoices } from './packChoices';

type Previewed = PackPreview & { warnings?: string[] };

export function openImportDialog(fileName: string, preview: Previewed): void {
  modals.open({
    title: `Import ${fileName}`,
    size: 'lg',
    children: <ImportForm preview={preview} />,
  });
}

const amounts = (sources: number, subscriptions: number) =>
  [sources && count(sources, 'source'), subscriptions && count(subscriptions, 'subscription')]
    .filter(Boolean)
    .join(' and ') || 'nothing';

function ImportForm({ preview }: { preview: Previewed }) {
  const takesSources = !useQuery(instanceQuery).data?.temporary;
  const form = useForm({ initialValues: firstChoices(preview, takesSources) });
  const chosen = (list: 'eventSources' | 'subscriptions') =>
    preview[list].filter((_, index) => form.values[list][index]?.isIncluded);
  const [sources, subscriptions] = [chosen('eventSources'), chosen('subscriptions')];
  const added = sources.length + subscriptions.length;
  const skipped = preview.eventSources.length + preview.subscriptions.length - added;
  const save = useMutation({
    meta: { showsError: true },
    mutationFn: (choices: Choices) => importPack(chosenPack(preview, choices)),
    onSuccess: (report) => showReport(report, skipped),
  });

  return (
    <form onSubmit={form.onSubmit((choices) => save.mutate(choices))}>
      <Stack gap="sm">
        {preview.warnings && (
          <Notice tone="warning" title="Part of the file is not read">
            <Lines lines={preview.warnings} />
          </Notice>
        )}
        {added + skipped > 0 && (
          <Rows>
            {preview.pack.eventSources?.map(({ id, name, baseUrl }, index) => (
              <Item
                key={index}
                {...{ form, preview, index }}
                list="eventSources"
                name={name ?? ''}
                about={baseUrl ? `Source at ${baseUrl}` : 'Source for your own programs'}
                obstacle={takesSources ? undefined : 'The demo keeps no real source.'}
              >
                {preview.pack.subscriptions?.some(
                  (it) => id && it.filterExpression?.includes(id),
                ) && ` Filters that name ${id} go on meaning the source that is here.`}
              </Item>
            ))}
            {preview.pack.subscriptions?.map(({ name, routing = [] }, index) => (
              <Item
                key={index}
                {...{ form, preview, index }}
                list="subscriptions"
                name={name}
                about={`Subscription with ${count(routing.length, 'route')}`}
              />
            ))}
          </Rows>
        )}
        {[...sources, ...subscriptions].some(({ lacksEmail }) => lacksEmail) && (
          <TextInput
            label="Email"
            description="That of your Jira account. A pack does not hold its author’s."
            {...form.getInputProps('email')}
          />
        )}
        <Text size="sm">
          {added > 0
            ? `This adds ${amounts(sources.length, subscriptions.length)}, all turned off.`
            : 'There is nothing to add.'}
        </Text>
        <ErrorNotice error={save.error} />
        <DialogButtons
          submit="Import"
          isPending={save.isPending}
          isDisabled={added === 0}
          onCancel={modals.closeAll}
        />
      </Stack>
    </form>
  );
}

interface ItemProps {
  form: UseFormReturnType<Choices>;
  preview: PackPreview;
  list: 'eventSources' | 'subscriptions';
  index: number;
  name: string;
  about: string;
  obstacle?: string;
  /** What else to know of renaming it. */
  children?: ReactNode;
}

function Item({ form, preview, list, index, name, about, obstacle, children }: ItemProps) {
  const item = preview[list][index];
  const path = `${list}.${index}`;
  if (!item) return null;
  const problem = obstacle ?? (item.problem && inPlainWords(item.problem));
  return (
    <Row>
      <Stack gap="xs">
        <Checkbox
          label={name || 'No name'}
          description={`${about}. ${problem ? `It is skipped. ${problem}` : item.clashes ? CLASHES[list] : ''}`}
          disabled={Boolean(problem)}
          {...form.getInputProps(`${path}.isIncluded`, { type: 'checkbox' })}
        />
        {form.values[list][index]?.isIncluded && (
          <>
            {item.clashes && (
              <TextInput
                label={`New name for ${name}`}
                description={<>What is here stays as it is.{children}</>}
                required
                withAsterisk={false}
                {...form.getInputProps(`${path}.name`)}
              />
            )}
            {item.routesLackingLogin.map((at) => (
              <SimpleGrid key={at} cols={{ base: 1, xs: 2 }} spacing="xs">
                <TextInput
                  label={`User name for route ${at + 1}`}
                  description={`It is sent to ${hostsOf(preview.pack.subscriptions?.[index]?.routing?.[at])}.`}
                  autoComplete="off"
                  {...form.getInputProps(`${path}.logins.${at}.user`)}
                />
                <PasswordInput
                  label={`Password for route ${at + 1}`}
                  autoComplete="off"
                  {...form.getInputProps(`${path}.logins.${at}.password`)}
                />
              </SimpleGrid>
            ))}
          </>
        )}
      </Stack>
    </Row>
  );
}

const CLASHES = {
  eventSources:
    'It clashes with a source here, or with the kept events of a deleted one. Skip it, or tick it to add it anew.',
  subscriptions: 'Its name is taken. Skip it, or tick it to add it under another.',
};

/** A stranger wrote the route, so the user must see who would get the password. */
function hostsOf(route: unknown): string {
  const found = JSON.stringify(route).matchAll(/\$\{removed\}@([^/\\?#"]*)/g);
  return [...found].map(([, host]) => host).join(' and ');
}

function showReport(
  { eventSources, subscriptions, warnings }: Schemas['PackImport'],
  skipped: number,
) {
  modals.closeAll();
  modals.open({
    title: `Imported ${amounts(eventSources, subscriptions)}`,
    children: (
      <Stack gap="xs" fz="sm">
        <div>
          {skipped > 0 && `${skipped.toLocaleString()} skipped. `}What was added is turned off.
          {eventSources > 0 && ' Give each source its token under Sources.'}
          {subscriptions > 0 && ' Read each subscription’s routes before you turn it on.'}
        </div>
        <Lines lines={warnings.map(inPlainWords)} />
      </Stack>
    ),
  });
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <List size="sm">
      {lines.map((line, index) => (
        <List.Item key={index}>{line}</List.Item>
      ))}
    </List>
  );
}
