import { expect, it } from 'vitest';
import { relativeTime } from './format';

const at = (day: number, hour: number, minute = 0) =>
  new Date(2026, 5, day, hour, minute).getTime();

it.each([
  [at(10, 9), 'just now'],
  [at(10, 9, 5), 'in 5 minutes'],
  [at(9, 10), '23 hours ago'],
  [at(9, 1), 'yesterday'],
  [at(8, 17), '2 days ago'],
  ['no date', 'no date'],
])('at nine on the tenth, %s is "%s"', (moment, words) => {
  expect(relativeTime(moment, at(10, 9))).toBe(words);
});
