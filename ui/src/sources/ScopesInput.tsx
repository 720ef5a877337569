import { TagsInput, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SourceKind } from '../api/types';
import { KINDS } from './kinds';
import { parseLink } from './parseLink';

interface ScopesInputProps {
  kind: SourceKind;
  /** Those that the token sees. Others can be typed, or pasted as links. */
  offered: { key: string; name: string }[];
  value?: string[];
  description?: ReactNode;
  error?: ReactNode;
  onChange: (scopes: string[]) => void;
}

export function ScopesInput({ kind, offered, value, onChange, ...notes }: ScopesInputProps) {
  const { scopesLabel, scopeExample } = KINDS[kind];
  const names = new Map(offered.map(({ key, name }) => [key, name]));
  const toScope = (text: string) =>
    parseLink(kind, text)?.scope ?? (kind === 'jira' ? text.toUpperCase() : text);
  return (
    <TagsInput
      label={scopesLabel}
      placeholder={offered.length > 0 ? 'Pick or type…' : scopeExample}
      data={[...names.keys()]}
      filter={({ search }) =>
        offered
          .filter(
            ({ key, name }) =>
              !value?.includes(key) &&
              `${key} ${name}`.toLowerCase().includes(search.trim().toLowerCase()),
          )
          .slice(0, 100)
          .map(({ key }) => ({ value: key, label: key }))
      }
      renderOption={({ option }) => (
        <Text inherit>
          {option.value}{' '}
          <Text span size="xs" c="dimmed">
            {names.get(option.value) !== option.value && names.get(option.value)}
          </Text>
        </Text>
      )}
      value={value}
      {...notes}
      onChange={(texts) => onChange([...new Set(texts.map(toScope))])}
    />
  );
}
