import { queryClient } from '../api/queryClient';
import { createSource, saveGhLogin, sourcesQuery, testSource, updateSource } from '../api/sources';
import {
  createSecret,
  deleteSecretNamed,
  listSecrets,
  removeSampleData,
  sampleDataQuery,
  updateSecret,
} from '../api/system';
import type { Source, SourceDraft } from '../api/types';
import { ask } from '../components/dialogs';
import type { Access } from './access';
import { isPolled } from './kinds';
import { nameSecret } from './naming';

/** Saves a new source and its token. Undefined if the user would rather keep the sample data. */
export async function connectSource(
  draft: SourceDraft & { id: string },
  { token, usesGh }: Pick<Access, 'token' | 'usesGh'>,
): Promise<Source | undefined> {
  if ((await queryClient.query(sampleDataQuery)).loaded) {
    const isAgreed = await ask({
      title: 'Remove the sample data?',
      body: 'The sample sources and their events make way for your own. Your subscriptions stay.',
      confirm: 'Remove and connect',
    });
    if (!isAgreed) return undefined;
    await removeSampleData();
  }
  if (!token && !usesGh) return createSource(draft);

  const secretName = nameSecret(draft.id, await listSecrets());
  if (usesGh) await saveGhLogin({ baseUrl: draft.baseUrl, secretName });
  else await createSecret({ name: secretName, value: token, description: `For ${draft.name}` });
  try {
    return await createSource({ ...draft, secretName });
  } catch (error) {
    await deleteSecretNamed(secretName);
    throw error;
  }
}

/** Puts the token in the source's secret, or in a new one if that would break another source. */
export async function replaceToken(source: Source, token: string): Promise<Source> {
  const secrets = await listSecrets();
  const name =
    source.secretName && (await suitsAllWhoShare(source, token))
      ? source.secretName
      : nameSecret(source.id, secrets);
  const existing = secrets.find((secret) => secret.name === name);
  if (existing)
    await updateSecret(existing.id, { name, value: token, description: existing.description });
  else await createSecret({ name, value: token, description: `For ${source.name}` });
  return updateSource({ ...source, secretName: name, ingestFrom: undefined }, source.modifiedOn);
}

async function suitsAllWhoShare(source: Source, token: string): Promise<boolean> {
  const others = (await queryClient.query(sourcesQuery)).filter(
    ({ id, secretName }) => id !== source.id && secretName === source.secretName,
  );
  for (const other of others) {
    // A token for one site is not shown to another.
    if (!isPolled(other) || other.baseUrl !== source.baseUrl) return false;
    const tested = await testSource({ ...other, token }).catch(() => undefined);
    if (!tested?.report.ok || tested.configuration.apiUrl !== other.configuration.apiUrl)
      return false;
  }
  return true;
}
