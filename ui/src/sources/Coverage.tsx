import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { coverageQuery, fillGaps } from '../api/sources';
import type { Schemas, Source } from '../api/types';
import { ask } from '../components/dialogs';
import { Section } from '../components/Page';
import { Row, Rows } from '../components/Panel';
import { Loaded } from '../components/States';
import { Time } from '../components/Time';
import { Notice } from '../components/Tone';
import { fullTime } from '../lib/format';
import { KINDS } from './kinds';

export const period = ({ from, until }: Schemas['Period']) =>
  `from ${fullTime(from)} to ${fullTime(until)}`;

export function Coverage({ source }: { source: Source }) {
  return (
    <Section
      title={KINDS[source.sourceType].scopesLabel}
      description="How much of each one’s history Axiom has read."
    >
      <Loaded query={useQuery(coverageQuery(source.id))}>
        {(scopes) => (
          <Rows>
            {scopes.map((coverage) => (
              <ScopeRow key={coverage.scope} source={source} coverage={coverage} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function ScopeRow({ source, coverage }: { source: Source; coverage: Schemas['ScopeCoverage'] }) {
  const { scope, from, readUntil, gaps, gapsToBeFilled, alsoReadBy } = coverage;
  return (
    <Row>
      <Stack gap={6}>
        <Group gap="2px 16px" justify="space-between">
          <Box fz="sm" fw={500} miw={0}>
            {scope}
          </Box>
          <Text size="xs" c="dimmed">
            {readUntil ? (
              <>
                Covered from {fullTime(from)} · last read <Time at={readUntil} />
              </>
            ) : (
              `To be read from ${fullTime(from)}`
            )}
          </Text>
        </Group>
        {gaps.length > 0 && (
          <Notice
            tone="warning"
            title="Its history has a gap"
            action={<FillButton source={source} scope={scope} />}
          >
            Not read {gaps.map(period).join(', and ')}.
          </Notice>
        )}
        {gapsToBeFilled.length > 0 && (
          <Notice tone="accent">
            Still to be read {gapsToBeFilled.map(period).join(', and ')}.
            {!source.enabled && ' The source is paused, so resume it or poll it now.'}
          </Notice>
        )}
        {alsoReadBy.length > 0 && (
          <Notice tone="warning" title={`Also read by ${alsoReadBy.join(', ')}`}>
            Each source stores its own copy of an event, and each copy sets off your subscriptions.
          </Notice>
        )}
      </Stack>
    </Row>
  );
}

function FillButton({ source, scope }: { source: Source; scope: string }) {
  const fill = useMutation({ mutationFn: () => fillGaps(source.id, scope) });
  const confirm = async () => {
    const isAgreed = await ask({
      title: `Fill the gap in ${scope}?`,
      body: `Axiom reads what ${KINDS[source.sourceType].name} still keeps of that time, and stores it as history. History sets off no subscription.`,
      confirm: 'Read it',
    });
    if (isAgreed) fill.mutate();
  };
  return (
    <Button size="xs" variant="default" loading={fill.isPending} onClick={() => void confirm()}>
      Fill the gap
    </Button>
  );
}
