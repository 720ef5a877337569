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

const OPERATOR_WORD = '(?:and|or|not|eq|ne|lt|gt|le|ge|empty|div|mod)';
const ENDS_WITH_OPERATOR_WORD = new RegExp(`(?<![\\w$.])${OPERATOR_WORD}\\s*$`);
const STARTS_WITH_VALUE = /^\s*(?!(?:and|or|eq|ne|lt|gt|le|ge|div|mod)\b)(?:[\w$'"(]|!(?!=))/;

/** The edit that puts a path in place of `from` to `to`, joined to any value that it would touch. */
export function insertPath(text: string, from: number, to: number, path: string) {
  // Not into the middle of another path.
  if (from === to && /[\w$.]$/.test(text.slice(0, from)))
    from = to += /^[\w$.]*/.exec(text.slice(to))?.[0].length ?? 0;
  const begun = /(?<![\w$.])event(?:[\w$.]*\.)?$/.exec(text.slice(0, from))?.[0] ?? '';
  if (path.startsWith(begun)) from -= begun.length;

  const [before, after] = [text.slice(0, from), text.slice(to)];
  const followsValue = /[\w$'")\]}]\s*$/.test(before) && !ENDS_WITH_OPERATOR_WORD.test(before);
  const space = /[^\s([{!]$/.test(before) ? ' ' : '';
  const head = `${space}${followsValue ? '&& ' : ''}${path}`;
  const tail = `${STARTS_WITH_VALUE.test(after) ? ' &&' : ''}${/^[\w$'"(!]/.test(after) ? ' ' : ''}`;
  return { from, to, insert: head + tail, cursor: from + head.length };
}
