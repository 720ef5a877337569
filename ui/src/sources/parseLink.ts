import type { SourceKind } from '../api/types';
import { webAddress } from '../lib/links';

export interface ParsedLink {
  baseUrl: string;
  /** The project key or `owner/repo`, if the link names one. */
  scope?: string;
}

/** The site, and the project or repository, of whatever a person copies from the address bar. */
export function parseLink(kind: SourceKind, text: string): ParsedLink | undefined {
  const url = toAddress(kind, text.trim());
  if (!url) return undefined;
  return kind === 'jira' ? parseJiraLink(url) : parseGitHubLink(url);
}

function toAddress(kind: SourceKind, text: string): URL | undefined {
  if (/\s/.test(text)) return undefined;
  if (/^https?:\/\//i.test(text)) return webAddress(text);
  const remote = /^(?:ssh:\/\/)?git@([^:/]+)[:/](.+)$/.exec(text);
  if (remote) return webAddress(`https://${remote[1] ?? ''}/${remote[2] ?? ''}`);
  if (/^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/.test(text)) return webAddress(`https://${text}`);
  const isRepository = kind === 'github' && /^[\w-]+\/[\w.-]+$/.test(text);
  return isRepository ? webAddress(`https://github.com/${text}`) : undefined;
}

function parseJiraLink({ origin, pathname, searchParams }: URL): ParsedLink {
  const candidates = [
    /\/(?:browse|projects)\/([a-z]\w+)/i.exec(pathname),
    /^([a-z]\w+)/i.exec(searchParams.get('selectedIssue') ?? searchParams.get('projectKey') ?? ''),
    /\bproject\s*(?:=|in\s*\()\s*["']?([a-z]\w+)(?:["']|\s|,|\)|$)/i.exec(
      searchParams.get('jql') ?? '',
    ),
  ];
  return { baseUrl: origin, scope: candidates.find(Boolean)?.[1]?.toUpperCase() };
}

const NOT_OWNERS = new Set([
  'orgs',
  'users',
  'settings',
  'notifications',
  'pulls',
  'issues',
  'enterprises',
  'api',
]);

function parseGitHubLink({ origin, hostname, pathname }: URL): ParsedLink {
  const baseUrl = /^(www\.|api\.)?github\.com$/.test(hostname) ? 'https://github.com' : origin;
  const [owner, repository] = pathname
    .replace(/^(\/api\/v3)?\/repos\//, '/')
    .split('/')
    .filter(Boolean);
  if (!owner || !repository || NOT_OWNERS.has(owner)) return { baseUrl };
  return { baseUrl, scope: `${owner}/${repository.replace(/\.git$/, '')}` };
}
