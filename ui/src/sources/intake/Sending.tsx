import { Button, Code, Text } from '@mantine/core';
import type { Source } from '../../api/types';
import { CodeBlock } from '../../components/CodeBlock';
import { Section } from '../../components/Page';
import { Notice } from '../../components/Tone';
import { useKnownToken } from './token';
import { useNewToken } from './useNewToken';

const TOKEN_VARIABLE = 'INTAKE_TOKEN';
const NOTE = '{"$schema": "/axiom/note/1.0.0", "title": "Hello from curl"}';

/** Without `--noproxy`, curl would hand the token to any proxy that the shell has set. */
const curlLine = (id: string, token: string) =>
  `curl --noproxy '*' ${location.origin}/intake/${id}/v1/events -H "Authorization: Bearer ${token}" -d '${NOTE}'`;

export function Sending({ source }: { source: Source }) {
  const token = useKnownToken(source);
  const renew = useNewToken(source);
  const renewButton = (
    <Button variant="default" size="xs" loading={renew.isPending} onClick={() => renew.mutate()}>
      New token
    </Button>
  );
  return (
    <Section
      title="Send an event"
      description="Run this in a shell on this computer. The same event sent twice is stored once."
      actions={renewButton}
    >
      <CodeBlock label="curl command" text={curlLine(source.id, token ?? `$${TOKEN_VARIABLE}`)} />
      {token ? (
        <>
          <Notice tone="accent" title="Copy the token now">
            Axiom cannot show it again once you reload or close this tab. All it can do is send
            events to this source.
          </Notice>
          <CodeBlock label="Token" text={token} />
        </>
      ) : (
        <Text size="sm" c="dimmed">
          First set <Code>{TOKEN_VARIABLE}</Code> to this source’s token. If you do not have it,
          make a new one.
        </Text>
      )}
      <Text size="sm" c="dimmed">
        <Code>axiom emit {source.id} FILE</Code> needs no token, and works while Axiom is stopped
        too.
      </Text>
    </Section>
  );
}
