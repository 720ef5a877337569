import { expect, it } from 'vitest';
import { inFormWords } from './problems';

it.each([
  ['name: is blank; give it a name', 'The name is blank; give it a name.'],
  ['filterExpression: column 3: write `==`', 'The filter has an error at column 3: write `==`.'],
  ['routing[1].url: is too long', 'Route 2, Webhook: the URL is too long.'],
  [
    'routing[1].secretName: There is no secret',
    'Route 2, Webhook: the signing key cannot be used. There is no secret.',
  ],
  ['Note: something else', 'Note: something else'],
])('says "%s" in the words of the form', (message, said) => {
  expect(inFormWords(message, [{ type: 'notify' }, { type: 'webhook', url: '' }])).toBe(said);
});
