import { useQuery } from '@tanstack/react-query';
import { queryClient } from '../../api/queryClient';
import { listSecrets, secretsQuery } from '../../api/system';
import type { Source } from '../../api/types';

/** Axiom never shows a secret again, so this tab alone knows the tokens that it has made. */
const madeHere = new Map<string, { token: string; modifiedOn: string | undefined }>();

export function makeToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function rememberToken({ secretName }: Source, token: string): Promise<void> {
  const secrets = await listSecrets();
  const secret = secrets.find(({ name }) => name === secretName);
  if (secret) madeHere.set(secret.name, { token, modifiedOn: secret.modifiedOn });
  // Or the page would first show a line without the token, which does not work.
  queryClient.setQueryData(secretsQuery.queryKey, secrets);
}

/** The source's token, if this tab made it and nothing has replaced it since. */
export function useKnownToken({ secretName }: Source): string | undefined {
  const { data: secrets } = useQuery({ ...secretsQuery, refetchInterval: 3000 });
  const known = madeHere.get(secretName ?? '');
  const saved = secrets?.find(({ name }) => name === secretName);
  return known?.modifiedOn === saved?.modifiedOn ? known?.token : undefined;
}
