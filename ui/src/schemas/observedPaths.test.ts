import { expect, it } from 'vitest';
import { observedPaths } from './observedPaths';

it('merges what events hold, and brackets names that a dot cannot take', () => {
  const rows = observedPaths([
    {
      sourceData: { priority: { name: 'High' }, resolution: null, components: [{ name: 'API' }] },
    },
    {
      sourceData: {
        priority: { name: 'Low' },
        extraFields: { "Owner's team": 'Web', empty: true },
      },
    },
    { sourceData: null },
  ]);
  expect(Object.fromEntries(rows.map(({ path, examples }) => [path, examples]))).toEqual({
    'event.sourceData.components': [],
    'event.sourceData.components[0].name': ['API'],
    "event.sourceData.extraFields['Owner\\'s team']": ['Web'],
    "event.sourceData.extraFields['empty']": [true],
    'event.sourceData.priority.name': ['High', 'Low'],
  });
});
