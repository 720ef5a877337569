import { Button, Select } from '@mantine/core';
import { useCallbackRef } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { secretsQuery } from '../api/system';
import type { Secret } from '../api/types';
import { openSecretDialog } from '../settings/SecretDialog';
import type { Editing } from './routeKinds';

interface SecretSelectProps extends Editing<string | null> {
  label: string;
  /** What having no secret means. Without it, one must be chosen. */
  none?: string;
}

/** Picks a secret by its name, or adds one and picks that. It goes in a `Group`. */
export function SecretSelect({ label, none, value, onChange }: SecretSelectProps) {
  const { data: secrets = [] } = useQuery(secretsQuery);
  const names = new Set([...secrets.map(({ name }) => name), value || []].flat());
  // Another tab's edit may reach the form while the dialog is open.
  const choose = useCallbackRef(({ name }: Secret) => onChange(name));
  return (
    <>
      <Select
        label={label}
        flex="1 1 170px"
        placeholder={names.size > 0 ? 'Choose a secret' : 'Add a secret'}
        withAsterisk={!none}
        data={[...(none ? [{ value: '', label: none }] : []), ...names]}
        allowDeselect={false}
        value={value ?? (none ? '' : null)}
        onChange={(name) => onChange(name || null)}
      />
      <Button variant="default" onClick={() => openSecretDialog({}, choose)}>
        New secret
      </Button>
    </>
  );
}
