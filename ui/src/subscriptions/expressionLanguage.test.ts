import { expect, it } from 'vitest';
import { rangeOf } from './expressionLanguage';

it('finds a problem by characters, also past the end of the text', () => {
  expect(rangeOf("'🎉' == evnt.type", { column: 8, length: 4 })).toEqual({ from: 8, to: 12 });
  expect(rangeOf('a ==', { column: 5, length: 1 })).toEqual({ from: 4, to: 4 });
});
