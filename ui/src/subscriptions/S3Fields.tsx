import { Checkbox, Group, NumberInput, Select, TextInput } from '@mantine/core';
import type { ChangeEvent } from 'react';
import { Notice } from '../components/Tone';
import type { Editing, RouteOf } from './routeKinds';
import { SecretSelect } from './SecretSelect';

const LOCKS = [
  { value: 'none', label: 'No lock' },
  { value: 'GOVERNANCE', label: 'Governance: an admin can lift it' },
  { value: 'COMPLIANCE', label: 'Compliance: nobody can lift it' },
] as const;

export function S3Fields({ value: route, onChange }: Editing<RouteOf<'s3'>>) {
  const text = (member: 'endpoint' | 'region' | 'bucket' | 'prefix' | 'accessKeyId') => ({
    flex: '1 1 170px',
    spellCheck: false,
    value: route[member] ?? '',
    onChange: (event: ChangeEvent<HTMLInputElement>) =>
      onChange({ ...route, [member]: event.currentTarget.value }),
  });
  return (
    <>
      <Group align="flex-end" gap="xs">
        <TextInput label="Bucket" placeholder="my-archive" required {...text('bucket')} />
        <TextInput label="Folder" placeholder="None" {...text('prefix')} />
      </Group>
      <Group align="flex-end" gap="xs">
        <TextInput label="Endpoint" placeholder="Amazon S3, or https://…" {...text('endpoint')} />
        <TextInput label="Region" placeholder="us-east-1" {...text('region')} />
      </Group>
      <Group align="flex-end" gap="xs">
        <TextInput label="Access key ID" autoComplete="off" required {...text('accessKeyId')} />
        <SecretSelect
          label="Secret access key"
          value={route.secretName ?? null}
          onChange={(secretName) => onChange({ ...route, secretName })}
        />
      </Group>
      <LockFields value={route} onChange={onChange} />
      <Checkbox
        label="Announce each archived event"
        description="From now on, each gives an archive.version_created event that other subscriptions can take."
        checked={route.announce ?? false}
        onChange={(event) => onChange({ ...route, announce: event.currentTarget.checked })}
      />
    </>
  );
}

function LockFields({ value: route, onChange }: Editing<RouteOf<'s3'>>) {
  const days = route.lockDays ?? undefined;
  const lock = days === undefined ? 'none' : (route.lockMode ?? 'GOVERNANCE');
  return (
    <>
      <Group align="flex-end" gap="xs">
        <Select
          label="Object lock"
          flex="1 1 240px"
          data={LOCKS}
          allowDeselect={false}
          value={lock}
          onChange={(picked) =>
            onChange(
              picked === 'GOVERNANCE' || picked === 'COMPLIANCE'
                ? { ...route, lockMode: picked, lockDays: days ?? 0 }
                : { ...route, lockMode: 'GOVERNANCE', lockDays: null },
            )
          }
        />
        {lock !== 'none' && (
          <NumberInput
            label="Days locked"
            w={130}
            max={36_500}
            clampBehavior="strict"
            allowDecimal={false}
            allowNegative={false}
            hideControls
            required
            value={days || ''}
            onChange={(typed) => onChange({ ...route, lockDays: Number(typed) })}
          />
        )}
      </Group>
      {lock === 'COMPLIANCE' && (
        <Notice tone="warning" title="A compliance lock cannot be undone">
          Until its lock ends, nobody can delete an archived event, not even the account’s owner,
          and you pay for its storage. That holds for any personal data in it too.
        </Notice>
      )}
    </>
  );
}
