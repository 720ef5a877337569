import { Button, Group, Text } from '@mantine/core';
import { combineEdits, editedFields } from '../lib/edits';
import { Notice } from './Tone';

interface EditConflictProps<Values> {
  /** What the form edits, such as "source". */
  noun: string;
  /** The form's own word for each field that is saved. */
  labels: Partial<Record<keyof Values, string>>;
  /** The values that the form started from. */
  base: Values;
  mine: Values;
  /** The values that are saved now. */
  theirs: Values;
  /** The form goes on with these values, as an edit of `theirs`. Nothing is saved yet. */
  onResolve: (values: Values) => void;
}

/** Says what was saved elsewhere while a form was open, and lets the user choose how to go on. */
export function EditConflict<Values extends object>({
  noun,
  labels,
  base,
  mine,
  theirs,
  onResolve,
}: EditConflictProps<Values>) {
  const changedThere = editedFields(base, theirs).filter((field) => labels[field]);
  const [changedHere, differing] = [editedFields(base, mine), editedFields(mine, theirs)];
  const clashing = changedThere.filter((it) => changedHere.includes(it) && differing.includes(it));
  return (
    <Notice tone="warning" title={`This ${noun} was changed somewhere else`}>
      What you typed is still here, and is not saved.
      {changedThere.map((field) => (
        <Text key={String(field)} inherit lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
          <b>{labels[field]}</b> {describe(theirs[field])}
        </Text>
      ))}
      {clashing.length > 0 && (
        <Text inherit>
          You changed {clashing.map((field) => labels[field]).join(' and ')} too. Yours would
          replace the other.
        </Text>
      )}
      <Group gap="xs" mt="xs">
        <Button size="xs" onClick={() => onResolve(combineEdits(base, mine, theirs))}>
          Keep my changes
        </Button>
        <Button size="xs" variant="default" onClick={() => onResolve(theirs)}>
          Discard my changes
        </Button>
      </Group>
    </Notice>
  );
}

function describe(value: unknown): string {
  const items: unknown[] = [value ?? []].flat();
  if (typeof value === 'boolean') return `is now ${value ? 'on' : 'off'}.`;
  if (items.some((item) => typeof item === 'object')) return 'changed.';
  return items.join('') === '' ? 'is now empty.' : `is now “${items.join(', ')}”.`;
}
