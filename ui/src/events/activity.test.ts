import { expect, it } from 'vitest';
import { iso } from '../lib/format';
import { emptyBars, fillBars } from './activity';

it('adds hours up into local days, and keeps quiet days', () => {
  const at = (day: number, hour: number) => new Date(2026, 5, day, hour).getTime();
  const hours = [at(7, 23), at(8, 0), at(8, 23), at(10, 9)].map((start) => ({
    bucketStart: iso(start),
    count: 2,
  }));
  expect(fillBars(emptyBars(3, at(10, 12)), hours).map(({ count }) => count)).toEqual([4, 0, 2]);
});
