import type { Route } from '../api/types';
import { routeName } from './routeKinds';

/** The form's words for the members that the server names. */
const SUBJECTS: Record<string, string | undefined> = {
  name: 'the name',
  description: 'the description',
  labels: 'the list of labels',
  eventTypes: 'the event type',
  filterExpression: 'the filter',
  routing: 'the list of routes',
  url: 'the URL',
  secretName: 'the signing key',
  argv: 'the command',
  timeoutSeconds: 'the time limit',
  path: 'the file',
};

/** A refusal or a warning, such as `routing[1].url: is too long`, as the form would say it. */
export function inFormWords(message: string, routes: Route[]): string {
  const [, index, member = '', problem = ''] =
    /^(?:routing\[(\d+)\]\.)?(\w+)(?:\[\d+\])?: (.*)$/s.exec(message) ?? [];
  const subject = SUBJECTS[member];
  if (!subject) return message;
  const text = problem.startsWith('column ')
    ? `${subject} has an error at ${problem}`
    : `${subject}${/^[A-Z]/.test(problem) ? ' cannot be used.' : ''} ${problem}`;
  const route = index === undefined ? undefined : routes[Number(index)];
  return route
    ? `Route ${Number(index) + 1}, ${routeName(route.type)}: ${text}.`
    : `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** The editor shows these under the filter. */
export const isAboutFilter = (warning: string) => /^column \d/.test(warning);
