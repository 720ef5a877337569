import { Box, Button, Center, Stack, Switch, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Check, X } from 'lucide-react';
import { useState } from 'react';
import { evaluationQuery, previewQuery, type Rule } from '../api/filters';
import type { AxiomEvent, Schemas } from '../api/types';
import { Section } from '../components/Page';
import { Pager } from '../components/Pager';
import { Panel, Row, Rows } from '../components/Panel';
import { Loaded } from '../components/States';
import { Notice } from '../components/Tone';
import { EventRow } from '../events/EventRow';
import { count } from '../lib/format';
import classes from './subscriptions.module.css';

const LIMIT = 3;
/** Room for that many rows and the pager, so that the routes below stay put while one types. */
const HEIGHT = 226;

/** How the rule does on the stored events. */
export function Preview({ rule, isValid }: { rule: Rule; isValid: boolean | undefined }) {
  const [showsAll, setShowsAll] = useState(false);
  // A page number holds only for the rule and the view that it was chosen in.
  const view = JSON.stringify([rule, showsAll]);
  const [paging, setPaging] = useState({ view, page: 1 });
  const page = paging.view === view ? paging.page : 1;
  const preview = useQuery({
    ...previewQuery(rule, { matchedOnly: !showsAll, page, limit: LIMIT }),
    enabled: isValid === true,
  });

  const { data } = preview;
  const summary =
    data &&
    `Matches ${data.totalMatched.toLocaleString()} of ${count(data.totalCount, 'stored event')}.`;
  const toggle = (
    <Switch
      size="xs"
      label="Show those that do not match"
      checked={showsAll}
      onChange={(event) => setShowsAll(event.currentTarget.checked)}
    />
  );

  return (
    <Section
      title="Preview"
      description={(isValid && summary) || 'The rule, tried on stored events.'}
      actions={toggle}
    >
      <Box mih={HEIGHT} display="grid">
        {isValid === false ? (
          <NoResults>The preview is back once the filter has no error.</NoResults>
        ) : (
          <Loaded query={preview}>
            {({ results, errorCount, firstError, totalCount, totalMatched }) => (
              <Stack gap="xs" miw={0} aria-busy={preview.isPlaceholderData}>
                {errorCount > 0 && (
                  <Notice
                    tone="warning"
                    title={`The filter fails on ${count(errorCount, 'event')}`}
                  >
                    {firstError}
                  </Notice>
                )}
                {results.length === 0 ? (
                  <NoResults>
                    {totalCount === 0
                      ? 'There is no stored event to try it on yet.'
                      : 'No stored event matches. Show those that do not, to see why.'}
                  </NoResults>
                ) : (
                  <Rows>
                    {results.map(({ event, matched }) => (
                      <Result key={event.id} event={event} matched={matched} rule={rule} />
                    ))}
                  </Rows>
                )}
                <Pager
                  page={page}
                  limit={LIMIT}
                  totalCount={showsAll ? totalCount : totalMatched}
                  onChange={(next) => setPaging({ view, page: next })}
                />
              </Stack>
            )}
          </Loaded>
        )}
      </Box>
    </Section>
  );
}

function NoResults({ children }: { children: string }) {
  return (
    <Panel flex={1} c="dimmed" fz="sm" ta="center">
      <Center h="100%">{children}</Center>
    </Panel>
  );
}

function Result({ event, matched, rule }: { event: AxiomEvent; matched: boolean; rule: Rule }) {
  const [isOpen, { toggle }] = useDisclosure();
  return (
    <Row>
      <EventRow event={event} isLink={false}>
        <Button
          variant="default"
          size="compact-xs"
          flex="none"
          leftSection={<Verdict holds={matched} />}
          aria-expanded={isOpen}
          onClick={toggle}
        >
          {matched ? 'Why?' : 'Why not?'}
        </Button>
      </EventRow>
      {isOpen && <Explanation event={event} rule={rule} />}
    </Row>
  );
}

function Verdict({ holds }: { holds: boolean }) {
  const Icon = holds ? Check : X;
  return (
    <Icon
      size={14}
      color={holds ? 'var(--good)' : 'var(--bad)'}
      role="img"
      aria-label={holds ? 'Holds:' : 'Does not hold:'}
    />
  );
}

function Explanation({ event, rule }: { event: AxiomEvent; rule: Rule }) {
  const hasFilter = rule.filterExpression.trim() !== '';
  const evaluation = useQuery({
    ...evaluationQuery(rule.filterExpression, event.id),
    enabled: hasFilter,
  });
  const hasType = rule.eventTypes.length === 0 || rule.eventTypes.includes(event.type);
  return (
    <div className={classes.explanation}>
      <Verdict holds={hasType} />
      <div>
        Its type, {event.type}, is {hasType ? 'among' : 'not among'} those chosen.
        {!hasFilter && ' There is no filter.'}
      </div>
      {evaluation.data?.clauses.map((clause, index) => (
        <Clause key={index} clause={clause} />
      ))}
      {(evaluation.error ?? evaluation.data?.error) && (
        <>
          <Verdict holds={false} />
          <div>{evaluation.error?.message ?? evaluation.data?.error}</div>
        </>
      )}
    </div>
  );
}

function Clause({ clause }: { clause: Schemas['Clause'] }) {
  const values = [clause.leftJson, clause.operator, clause.rightJson].filter(Boolean).join(' ');
  return (
    <>
      <Verdict holds={clause.valueJson === 'true'} />
      <div>
        <Text inherit ff="monospace">
          {clause.expression}
        </Text>
        <Text inherit c="dimmed" lineClamp={3}>
          {clause.error ?? `Here: ${values || (clause.valueJson ?? 'null')}`}
        </Text>
      </div>
    </>
  );
}
