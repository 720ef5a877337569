import { useQuery } from '@tanstack/react-query';
import { instanceQuery } from '../api/system';

/** Gives the names of the sources and subscriptions that use a secret. */
export function useSecretUsers(): (secretName: string) => string[] {
  const { data } = useQuery(instanceQuery);
  return (secretName) => data?.secretsInUse.find(({ name }) => name === secretName)?.usedBy ?? [];
}
