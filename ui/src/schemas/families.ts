/** Types by the start of their name. The last takes whatever the others do not. */
export const FAMILIES = [
  { name: 'Issues', prefixes: ['issue.'] },
  { name: 'Pull requests', prefixes: ['pr.'] },
  { name: 'Repositories', prefixes: ['push', 'branch.', 'tag.', 'release.'] },
  { name: 'Other types', prefixes: [''] },
];

export const familyOf = (type: string) =>
  FAMILIES.find(({ prefixes }) => prefixes.some((prefix) => type.startsWith(prefix)));
