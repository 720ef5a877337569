import { expect, it } from 'vitest';
import { textDiff } from './textDiff';

it.each([
  ['Pay by card', 'Pay by cash', 'Pay by [card|cash]'],
  ['Fix the basket today.', 'Mend the cart today.', '[Fix the basket|Mend the cart] today.'],
  ['one stays the same two', 'three stays the same four', '[one|three] stays the same [two|four]'],
  ['', 'New', '[|New]'],
])('from "%s" to "%s"', (from, to, marked) => {
  const passages = textDiff(from, to).map(({ kept, removed, added }) =>
    removed || added ? `${kept}[${removed}|${added}]` : kept,
  );
  expect(passages.join('')).toBe(marked);
});

it('loses nothing of two long texts with no word in common', () => {
  const [removed, added] = ['a '.repeat(5000), 'b '.repeat(5000)];
  expect(textDiff(removed, added)).toEqual([{ kept: '', removed, added }]);
});
