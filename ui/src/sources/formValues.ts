import type { Source, SourceDraft } from '../api/types';
import { iso, localDate } from '../lib/format';
import { textAt } from '../lib/json';
import { KINDS, listSetting, scopesOf } from './kinds';

/** A source as the form for editing holds it. */
export const formValuesOf = (source: Source) => ({
  name: source.name,
  description: source.description ?? '',
  baseUrl: source.baseUrl,
  pollInterval: source.pollInterval,
  firstDay: localDate(source.ingestFrom),
  scopes: scopesOf(source),
  extraFields: listSetting(source, 'extraFields'),
  email: textAt(source.configuration, 'email') ?? '',
  apiUrl: textAt(source.configuration, 'apiUrl') ?? '',
  // The form has no input for these, but a conflict may be about them.
  isPaused: !source.enabled,
  secretName: source.secretName,
});

export type FormValues = ReturnType<typeof formValuesOf>;

export const labelsOf = (source: Source): Record<keyof FormValues, string> => ({
  name: 'Name',
  description: 'Description',
  baseUrl: 'Site',
  pollInterval: 'Seconds between polls',
  firstDay: 'History from',
  scopes: KINDS[source.sourceType].scopesLabel,
  extraFields: 'Extra fields',
  email: 'Email',
  apiUrl: 'API address',
  isPaused: 'Pause',
  secretName: 'Its token’s secret',
});

export function editedSource(source: Source, values: FormValues): SourceDraft & { id: string } {
  const { name, description, baseUrl, pollInterval, firstDay, extraFields, email, apiUrl } = values;
  const jira = source.sourceType === 'jira' && {
    extraFields,
    email: email || undefined,
    apiUrl: apiUrl || undefined,
  };
  const scopes = { [KINDS[source.sourceType].scopesKey]: values.scopes };
  return {
    ...source,
    name,
    description: description || null,
    baseUrl,
    pollInterval,
    configuration: { ...source.configuration, ...jira, ...scopes },
    // Left out, it stays as it is, with any correction that the server's clock has brought since.
    ingestFrom:
      firstDay === localDate(source.ingestFrom) ? undefined : iso(Date.parse(`${firstDay}T00:00`)),
  };
}
