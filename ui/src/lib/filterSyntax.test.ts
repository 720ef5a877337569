import { expect, it } from 'vitest';
import { joinConditions } from './filterSyntax';

it.each([
  ['', 'c'],
  ['a', 'a\n&& c'],
  ['a ||', 'a || c'],
  ['a and', 'a and c'],
  ['a.color', 'a.color\n&& c'],
  ['a || b', '(a || b)\n&& c'],
])('adds a condition to "%s" without changing what that means', (first, joined) => {
  expect(joinConditions(first, 'c')).toBe(joined);
});
