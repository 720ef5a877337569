import type { Actor, AxiomEvent, Change, Item } from '../api/types';
import { count } from '../lib/format';
import { textAt } from '../lib/json';

/** An event in plain words: "Ana" "moved" "WEB-12" "from Doing to Done". */
interface Sentence {
  actor: string;
  verb: string;
  subject: string;
  rest: string;
}

type Words = [verb: string, rest?: string];

export function describeEvent(event: AxiomEvent): Sentence {
  const [verb, rest = ''] = wordsFor(event);
  return { actor: personName(event.actor), verb, subject: subjectOf(event), rest };
}

export function sentenceText(event: AxiomEvent): string {
  const { actor, verb, subject, rest } = describeEvent(event);
  return [actor, verb, subject, rest].filter(Boolean).join(' ');
}

export function personName(person: Actor | null | undefined, unknown = 'Someone'): string {
  return person?.displayName || person?.login || unknown;
}

export function itemOf({ payload }: AxiomEvent): Item | undefined {
  if ('issue' in payload) return payload.issue;
  return 'pullRequest' in payload ? payload.pullRequest : undefined;
}

export const repositoryOf = (event: AxiomEvent) =>
  textAt(event.sourceData, 'repository', 'fullName');

/** The line under the sentence: the item's title, and the start of what was written. */
export function summaryOf(event: AxiomEvent): string {
  const { payload } = event;
  const parts = [itemOf(event)?.title];
  if ('comment' in payload) parts.push(payload.comment?.body ?? undefined);
  if ('review' in payload) parts.push(payload.review?.body ?? undefined);
  if (payload.type === 'push') parts.push(payload.commits?.at(-1)?.message?.split('\n')[0]);
  if (payload.type === 'release.published') parts.push(payload.name ?? undefined);
  return parts.filter(Boolean).join(' · ').slice(0, 300);
}

function subjectOf(event: AxiomEvent): string {
  const number = itemOf(event)?.number;
  const repository = repositoryOf(event);
  if (number === undefined) return repository ?? event.eventSourceId;
  return /^\d+$/.test(number) ? `${repository?.split('/')[1] ?? ''}#${number}` : number;
}

const REVIEW_VERBS = {
  approved: 'approved',
  changes_requested: 'requested changes on',
  commented: 'reviewed',
  dismissed: 'reviewed',
};

function wordsFor({ payload, actor }: AxiomEvent): Words {
  const whom = (person: Actor | null | undefined) =>
    person?.login && person.login === actor?.login ? 'themselves' : personName(person, 'someone');

  switch (payload.type) {
    case 'issue.created':
      return ['created'];
    case 'pr.created':
      return [payload.pullRequest.isDraft ? 'opened draft' : 'opened'];
    case 'issue.closed':
      return ['closed', phrase('as', payload.issue.stateDetail?.replaceAll('_', ' '))];
    case 'pr.closed':
      return ['closed', 'without merging'];
    case 'pr.merged':
      return ['merged', phrase('into', payload.pullRequest.baseBranch)];
    case 'issue.reopened':
    case 'pr.reopened':
      return ['reopened'];
    case 'issue.updated':
      return wordsForChange(payload.change);
    case 'issue.assigned':
    case 'pr.assigned':
      return ['assigned', `to ${whom(payload.assignee)}`];
    case 'issue.unassigned':
    case 'pr.unassigned':
      return [`unassigned ${whom(payload.assignee)} from`];
    case 'issue.labeled':
    case 'pr.labeled':
      return [`added ${named('label', payload.label?.name)} to`];
    case 'issue.unlabeled':
    case 'pr.unlabeled':
      return [`removed ${named('label', payload.label?.name)} from`];
    case 'issue.comment.created':
    case 'pr.comment.created':
      return ['commented on'];
    case 'issue.comment.updated':
      return ['edited a comment on'];
    case 'issue.comment.deleted':
      return ['deleted a comment on'];
    case 'pr.review_requested':
      return [`asked ${whom(payload.requestedReviewer)} to review`];
    case 'pr.review.submitted':
      return [REVIEW_VERBS[payload.review?.state ?? 'commented']];
    case 'pr.review.updated':
      return ['edited a review of'];
    case 'pr.review.dismissed':
      return ['dismissed a review of'];
    case 'pr.review.comment.created':
      return [`commented on ${payload.path ?? 'the code'} in`];
    case 'pr.synchronize':
      return ['pushed to'];
    case 'push': {
      const commits = payload.commits?.length ? ` ${count(payload.commits.length, 'commit')}` : '';
      const verb = payload.forced ? 'force-pushed' : 'pushed';
      return [`${verb}${commits} to ${payload.branch ?? 'a branch'} in`];
    }
    case 'branch.created':
      return [`created ${named('branch', payload.ref)} in`];
    case 'branch.deleted':
      return [`deleted ${named('branch', payload.ref)} in`];
    case 'tag.created':
      return [`created ${named('tag', payload.ref)} in`];
    case 'release.published':
      return [`published ${named('release', payload.tagName)} of`];
    default:
      // An event of an unknown type is stored too, as invalid.
      return ['changed'];
  }
}

const FIELD_NAMES = new Map([
  ['duedate', 'due date'],
  ['summary', 'title'],
  ['body', 'description'],
]);

export function fieldName(change: Change): string {
  const field = change.field?.toLowerCase() ?? 'field';
  return FIELD_NAMES.get(field) ?? field;
}

/** Whether a change is one of prose, which reads better as a diff than as "from … to …". */
export function isTextChange(change: Change): boolean {
  const isLong = [change.from, change.to].some((text) => (text?.length ?? 0) > 60);
  return isLong || ['title', 'description'].includes(fieldName(change));
}

/** A change's two values as people read them: Jira writes a day with its midnight. */
export function valuesOf({ from, to }: Change) {
  const tidy = (value: Change['to']) => value?.replace(/^(\d{4}-\d\d-\d\d) 00:00:00\.0$/, '$1');
  return { from: tidy(from), to: tidy(to) };
}

function wordsForChange(change: Change | null | undefined): Words {
  if (!change) return ['updated'];
  const field = fieldName(change);
  const { from, to } = valuesOf(change);
  const fromTo = [phrase('from', from), phrase('to', to)].filter(Boolean).join(' ');
  if (field === 'status') return ['moved', fromTo];
  if (field === 'title') return ['renamed'];
  if (isTextChange(change) || !fromTo) return [`edited the ${field} of`];
  if (!to) return [`removed the ${field} ${from ?? ''} from`];
  return [`${from ? 'changed' : 'set'} the ${field} of`, fromTo];
}

const phrase = (preposition: string, text: string | null | undefined) =>
  text ? `${preposition} ${text}` : '';

const named = (kind: string, name: string | null | undefined) =>
  name ? `the ${kind} ${name.replace(/^refs\/(heads|tags)\//, '')}` : `a ${kind}`;
