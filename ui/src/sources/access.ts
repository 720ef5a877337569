import { saveGhLogin, testSource } from '../api/sources';
import { deleteSecretNamed, listSecrets } from '../api/system';
import type { Schemas, SourceKind, SourceTrial } from '../api/types';
import { nameSecret } from './naming';
import type { ParsedLink } from './parseLink';

export interface Attempt extends ParsedLink {
  email: string;
  /** Empty when none is needed. */
  token: string;
  /** Takes the gh tool's login in place of `token`. */
  usesGh: boolean;
}

/** A way into a site that has been seen to work. */
export interface Access extends Attempt {
  configuration: Record<string, unknown>;
  report: Schemas['ConnectionReport'];
}

export async function tryAccess(kind: SourceKind, attempt: Attempt): Promise<Access> {
  const { baseUrl, email } = attempt;
  const trial = { sourceType: kind, baseUrl, configuration: kind === 'jira' ? { email } : {} };
  return { ...attempt, ...(await testWith(attempt, trial)) };
}

/** Leaves nothing saved, since the form may yet be abandoned. */
export async function testWith({ baseUrl, token, usesGh }: Attempt, trial: SourceTrial) {
  if (!usesGh) return testSource({ ...trial, token });

  // The page never sees the tool's token, so it can be tried only by way of a secret.
  const secretName = nameSecret('gh-trial', await listSecrets());
  await saveGhLogin({ baseUrl, secretName });
  try {
    return await testSource({ ...trial, secretName });
  } finally {
    await deleteSecretNamed(secretName);
  }
}
