import { expect, it } from 'vitest';
import type { AxiomEvent } from '../api/types';
import { sentenceText } from './describe';

const ana = { login: 'ana', displayName: 'Sample Ana' };
const issue = { number: 'WEB-12', stateDetail: 'Done' };
const pullRequest = { number: '7', baseBranch: 'main' };
const change = (field: string, from: string | null, to: string | null) => ({
  type: 'issue.updated',
  issue,
  change: { field, from, to },
});

function say(payload: object, actor: object | null = ana): string {
  const sourceData = { repository: { fullName: 'acme/shop' } };
  return sentenceText({ actor, payload, sourceData } as unknown as AxiomEvent);
}

it.each([
  [change('status', 'Doing', 'Done'), 'moved WEB-12 from Doing to Done'],
  [change('duedate', null, '2026-10-30 00:00:00.0'), 'set the due date of WEB-12 to 2026-10-30'],
  [change('Fix Version', '2.0', null), 'removed the fix version 2.0 from WEB-12'],
  [change('description', 'a', 'b'), 'edited the description of WEB-12'],
  [{ type: 'issue.closed', issue }, 'closed WEB-12 as Done'],
  [{ type: 'issue.assigned', issue, assignee: ana }, 'assigned WEB-12 to themselves'],
  [{ type: 'issue.labeled', issue, label: null }, 'added a label to WEB-12'],
  [{ type: 'pr.merged', pullRequest }, 'merged shop#7 into main'],
  [{ type: 'pr.review.submitted', pullRequest, review: { state: 'approved' } }, 'approved shop#7'],
  [{ type: 'push', branch: 'main', commits: [{}] }, 'pushed 1 commit to main in acme/shop'],
  [{ type: 'tag.created', ref: 'refs/tags/v1' }, 'created the tag v1 in acme/shop'],
  [{ type: 'not.known', issue }, 'changed WEB-12'],
])('puts %j in plain words', (payload, words) => {
  expect(say(payload)).toBe(`Sample Ana ${words}`);
});

it('has a word for a missing actor', () => {
  expect(say({ type: 'issue.reopened', issue }, null)).toBe('Someone reopened WEB-12');
});
