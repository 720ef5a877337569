import { Badge, Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { verifySource } from '../api/sources';
import type { Schemas } from '../api/types';
import { Section } from '../components/Page';
import { Facts, Panel, Row, Rows } from '../components/Panel';
import { ErrorNotice, Notice } from '../components/Tone';
import { count } from '../lib/format';

const MOST_DIFFERENCES = 50;

export function Verification({ id }: { id: string }) {
  const verify = useMutation({
    meta: { showsError: true, readOnly: true },
    mutationFn: () => verifySource(id),
  });
  const start = (
    <Button variant="default" size="xs" loading={verify.isPending} onClick={() => verify.mutate()}>
      Verify
    </Button>
  );
  return (
    <Section
      title="Verification"
      description="Reads Jira’s history afresh, and compares it with the stored events."
      actions={start}
    >
      <ErrorNotice error={verify.error} />
      {verify.data && <Report report={verify.data} />}
    </Section>
  );
}

function Report({ report }: { report: Schemas['VerifyReport'] }) {
  const { ok, message, counts, differences, unverifiableCount, tooRecent, ignoredFields } = report;
  const total = Object.values(counts).reduce((sum, amount) => sum + amount, 0);
  return (
    <>
      <Notice
        tone={ok ? 'good' : 'bad'}
        title={ok ? 'Nothing is missing, doubled or misdated' : count(total, 'difference')}
      >
        {!ok && message}
      </Notice>
      {differences.length > 0 && (
        <Rows>
          {differences.slice(0, MOST_DIFFERENCES).map(({ issue, kind, detail }, index) => (
            <Row key={index}>
              <Group gap="xs" fz="sm" fw={500}>
                {issue} <Badge>{kind}</Badge>
              </Group>
              <Text size="sm" c="dimmed">
                {detail}
              </Text>
            </Row>
          ))}
        </Rows>
      )}
      <Panel>
        <Facts
          facts={{
            Checked: `${count(report.eventsChecked, 'event')} of ${count(report.issuesChecked, 'issue')}`,
            'Not listed here':
              total > MOST_DIFFERENCES &&
              `${count(total - MOST_DIFFERENCES, 'difference')}; run axiom verify ${report.eventSourceId}`,
            'Too recent to judge': tooRecent && tooRecent.toLocaleString(),
            'No longer in Jira':
              unverifiableCount &&
              `${count(unverifiableCount, 'event')}, such as those of deleted comments`,
            'Fields with no events': ignoredFields
              .map(({ field, extraField, count }) => `${extraField ?? field} (${count})`)
              .join(', '),
          }}
        />
      </Panel>
    </>
  );
}
