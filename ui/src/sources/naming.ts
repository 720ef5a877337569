import type { SourceKind } from '../api/types';
import { KINDS } from './kinds';

/** A name and an id from the site, so that connecting a site again finds its stored events. */
export function nameSource(kind: SourceKind, baseUrl: string, takenIds: string[]) {
  const { host } = new URL(baseUrl);
  const site = host === 'github.com' ? '' : host.replace(/\.(atlassian\.net|ghe\.com)$/, '');
  const stem = `${kind} ${site}`
    .slice(0, 56)
    .trim()
    .replace(/[^a-z0-9]+/g, '-');
  const id = firstFree(stem, '-', takenIds);
  const name = site ? `${KINDS[kind].name} (${site})` : KINDS[kind].name;
  return { id, name: id === stem ? name : `${name} ${id.slice(stem.length + 1)}` };
}

const RESERVED_IDS = ['health', 'test', 'system', 'intake'];

export function idFromName(name: string, takenIds: string[]): string {
  const plain = name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().slice(0, 56);
  const stem = plain.match(/[a-z0-9]+/g)?.join('-') ?? 'programs';
  return firstFree(stem, '-', [...takenIds, ...RESERVED_IDS]);
}

export function nameSecret(sourceId: string, secrets: { name: string }[]): string {
  const stem = sourceId.slice(0, 48).toUpperCase().replace(/\W/g, '_');
  return firstFree(
    `${stem}_SOURCE_TOKEN`,
    '_',
    secrets.map(({ name }) => name),
  );
}

function firstFree(stem: string, separator: string, taken: string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}${separator}${number}`;
  return name;
}
