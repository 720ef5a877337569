/** Types by the start of their name. The last takes whatever the others do not. */
export const FAMILIES = [
  { name: 'Issues', prefix: 'issue.' },
  { name: 'Pull requests', prefix: 'pr.' },
  { name: 'Repositories', prefix: '' },
];

export const familyOf = (type: string) => FAMILIES.find(({ prefix }) => type.startsWith(prefix));
