import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import type { SourceKind } from '../api/types';
import { ExternalLink } from '../components/ExternalLink';
import { KINDS } from './kinds';

type TokenInputProps = PasswordInputProps & { kind: SourceKind; baseUrl: string | undefined };

export function TokenInput({ kind, baseUrl, ...props }: TokenInputProps) {
  const { tokenLabel, tokenPage, tokenAdvice } = KINDS[kind];
  const description = (
    <>
      <ExternalLink href={tokenPage(baseUrl)}>Create a token</ExternalLink>. {tokenAdvice}
    </>
  );
  return (
    <PasswordInput label={tokenLabel} description={description} autoComplete="off" {...props} />
  );
}
