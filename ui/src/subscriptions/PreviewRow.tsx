import { Button, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Check, X } from 'lucide-react';
import { evaluationQuery, type Rule } from '../api/filters';
import type { AxiomEvent, Schemas, Summary } from '../api/types';
import { Row } from '../components/Panel';
import { EventRow } from '../events/EventRow';
import classes from './subscriptions.module.css';

interface PreviewRowProps {
  event: AxiomEvent;
  summary: Summary;
  matched: boolean;
  rule: Rule;
}

/** An event, and on request why the rule matches it or not. */
export function PreviewRow({ event, summary, matched, rule }: PreviewRowProps) {
  const [isOpen, { toggle }] = useDisclosure();
  return (
    <Row>
      <EventRow event={event} summary={summary} isLink={false}>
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
