import { expect, it } from 'vitest';
import { nameSecret, nameSource } from './naming';

it('names a source after its site, and takes no name twice', () => {
  expect(nameSource('jira', 'https://acme.atlassian.net', [])).toEqual({
    id: 'jira-acme',
    name: 'Jira (acme)',
  });
  expect(nameSource('github', 'https://github.com', ['github'])).toEqual({
    id: 'github-2',
    name: 'GitHub 2',
  });
  expect(nameSource('github', `https://${'a'.repeat(60)}.example.com`, []).id).toMatch(
    /^[a-z0-9-]{1,63}$/,
  );
  expect(nameSecret('github', [{ name: 'GITHUB_SOURCE_TOKEN' }])).toBe('GITHUB_SOURCE_TOKEN_2');
});
