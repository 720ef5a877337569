import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  NumberInput,
  Select,
  Text,
  Textarea,
  TextInput,
} from '@mantine/core';
import { Plus } from 'lucide-react';
import type { Route } from '../api/types';
import { KafkaFields } from './KafkaFields';
import type { Editing, RouteOf } from './routeKinds';
import { S3Fields } from './S3Fields';
import { SecretSelect } from './SecretSelect';

export function RouteFields({ value: route, onChange }: Editing<Route>) {
  switch (route.type) {
    case 'notify':
      return (
        <Text size="sm" c="dimmed">
          Says who did what, on this computer. A burst of events becomes one summary.
        </Text>
      );
    case 'webhook':
      return <WebhookFields value={route} onChange={onChange} />;
    case 'command':
      return <CommandFields value={route} onChange={onChange} />;
    case 'archive':
      return (
        <TextInput
          label="File"
          description="Each event is added as a line of JSON. A plain name goes under archives in the data folder."
          required
          value={route.path}
          onChange={(event) => onChange({ ...route, path: event.currentTarget.value })}
        />
      );
    case 's3':
      return <S3Fields value={route} onChange={onChange} />;
    case 'kafka':
      return <KafkaFields value={route} onChange={onChange} />;
  }
}

const FORMATS = [
  { value: 'axiom', label: 'The event as JSON' },
  { value: 'slack', label: 'Slack message' },
  { value: 'cloudevents', label: 'CloudEvents' },
] as const;

function WebhookFields({ value: route, onChange }: Editing<RouteOf<'webhook'>>) {
  const setUrl = (url: string) =>
    onChange({
      ...route,
      url,
      format: url.startsWith('https://hooks.slack.com/') ? 'slack' : route.format,
    });
  return (
    <>
      <TextInput
        label="URL"
        description="If the address is itself a secret, as Slack’s are, save it as one and write ${secret:NAME} here."
        placeholder="https://example.com/hook"
        required
        value={route.url}
        onChange={(event) => setUrl(event.currentTarget.value)}
      />
      <Group align="flex-end" gap="xs">
        <Select
          label="Format"
          flex="1 1 170px"
          data={FORMATS}
          allowDeselect={false}
          value={route.format ?? 'axiom'}
          onChange={(format) => onChange({ ...route, format: format ?? 'axiom' })}
        />
        <SecretSelect
          label="Signing key"
          none="Not signed"
          value={route.secretName ?? null}
          onChange={(secretName) => onChange({ ...route, secretName })}
        />
      </Group>
    </>
  );
}

function CommandFields({ value: route, onChange }: Editing<RouteOf<'command'>>) {
  const [program = '', ...words] = route.argv;
  const setArgv = (argv: string[]) => onChange({ ...route, argv });
  return (
    <>
      <TextInput
        label="Program"
        description="It runs with no shell, and gets the event as JSON on its standard input."
        placeholder="python3"
        required
        value={program}
        onChange={(event) => setArgv([event.currentTarget.value, ...words])}
      />
      {words.map((word, index) => (
        <Textarea
          key={index}
          aria-label={`Argument ${index + 1}`}
          placeholder={`Argument ${index + 1}`}
          autosize
          value={word}
          onChange={(event) => setArgv(route.argv.with(index + 1, event.currentTarget.value))}
          rightSection={
            <CloseButton
              size="sm"
              aria-label={`Remove argument ${index + 1}`}
              onClick={() => setArgv(route.argv.toSpliced(index + 1, 1))}
            />
          }
        />
      ))}
      <Button
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<Plus size={14} />}
        onClick={() => setArgv([program, ...words, ''])}
      >
        Add argument
      </Button>
      <Group align="flex-end">
        <NumberInput
          label="Time limit in seconds"
          w={170}
          min={1}
          max={86_400}
          allowDecimal={false}
          hideControls
          placeholder="60"
          value={route.timeoutSeconds ?? ''}
          onChange={(seconds) =>
            onChange({ ...route, timeoutSeconds: Number(seconds) || undefined })
          }
        />
        <Checkbox
          label="Run it again if it fails"
          mb={8}
          checked={route.retry ?? false}
          onChange={(event) => onChange({ ...route, retry: event.currentTarget.checked })}
        />
      </Group>
    </>
  );
}
