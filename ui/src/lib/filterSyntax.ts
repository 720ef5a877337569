const RESERVED_WORDS = new Set(
  'and or not eq ne lt gt le ge true false null instanceof empty div mod'.split(' '),
);

export function memberPath(parent: string, name: string): string {
  const isIdentifier = /^[A-Za-z_$][\w$]*$/.test(name) && !RESERVED_WORDS.has(name);
  return isIdentifier ? `${parent}.${name}` : `${parent}[${literal(name)}]`;
}

/** A value as a filter writes it. */
export function literal(value: unknown): string {
  return typeof value === 'string' ? `'${value.replace(/['\\]/g, '\\$&')}'` : JSON.stringify(value);
}

export function joinConditions(first: string, second: string): string {
  if (first === '') return second;
  if (/(&&|\|\||\s(and|or))$/.test(first)) return `${first} ${second}`;
  const bindsLoosely = /\|\||\bor\b|\?/.test(first);
  return `${bindsLoosely ? `(${first})` : first}\n&& ${second}`;
}
