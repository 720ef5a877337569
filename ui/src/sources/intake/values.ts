import type { Source } from '../../api/types';
import { listSetting } from '../kinds';

/** An intake source as its forms hold it. */
export const valuesOf = (source: Source) => ({
  name: source.name,
  description: source.description ?? '',
  folders: listSetting(source, 'schemaDirs').join('\n'),
  // The forms have no input for these, but a conflict may be about them.
  isPaused: !source.enabled,
  secretName: source.secretName,
});

export const LABELS: Record<keyof ReturnType<typeof valuesOf>, string> = {
  name: 'Name',
  description: 'Description',
  folders: 'Schema folders',
  isPaused: 'Pause',
  secretName: 'Its token’s secret',
};

export const configurationOf = (folders: string) => ({
  schemaDirs: folders.split('\n').flatMap((line) => line.trim() || []),
});
