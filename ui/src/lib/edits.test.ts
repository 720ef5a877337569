import { expect, it } from 'vitest';
import { combineEdits } from './edits';

it('keeps what either side changed, and mine where both did', () => {
  const base = { name: 'a', labels: ['x'], filter: '', enabled: true };
  const mine = { name: 'mine', labels: ['x'], filter: 'mine', enabled: true };
  const theirs = { name: 'theirs', labels: ['x', 'y'], filter: '', enabled: true };
  expect(combineEdits(base, mine, theirs)).toEqual({ ...mine, labels: ['x', 'y'] });
});
