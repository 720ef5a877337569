import { Badge, Code, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { typeUsageQuery } from '../api/schemas';
import type { Schemas } from '../api/types';
import { Section } from '../components/Page';
import { CoverLink, Row, Rows } from '../components/Panel';
import { Loaded, Nothing } from '../components/States';
import { isNoticeType, sourcePath } from '../notices/notices';

/** The sources that produce a type, and the subscriptions and topics that take it. */
export function TypeUsage({ type }: { type: string }) {
  const query = useQuery(typeUsageQuery);
  const usage = query.data?.find((it) => it.type === type);
  return (
    <>
      <Section title="Produced by">
        <Loaded query={query}>{() => <Producers producers={usage?.producers ?? []} />}</Loaded>
      </Section>
      <Section
        title="Used by"
        description={
          isNoticeType(type) ? 'Only a subscription that names it gets a notice.' : undefined
        }
      >
        <Loaded query={query}>{() => <Consumers consumers={usage?.consumers ?? []} />}</Loaded>
      </Section>
    </>
  );
}

function Producers({ producers }: Pick<Schemas['TypeUsage'], 'producers'>) {
  if (producers.length === 0) return <Nothing>None of your sources produces this type.</Nothing>;
  return (
    <Rows>
      {producers.map(({ id, name, enabled }) => (
        <Row key={id}>
          <Group gap="xs" fz="sm">
            <CoverLink to={sourcePath(id)}>{name}</CoverLink>
            {!enabled && <Badge>Paused</Badge>}
          </Group>
        </Row>
      ))}
    </Rows>
  );
}

function Consumers({ consumers }: Pick<Schemas['TypeUsage'], 'consumers'>) {
  if (consumers.length === 0) return <Nothing>No subscription takes this type.</Nothing>;
  return (
    <Rows>
      {consumers.map(({ id, name, enabled, namesType, topics }) => (
        <Row key={id}>
          <Group gap="xs" fz="sm">
            <CoverLink to={`/subscriptions/${id}`}>{name}</CoverLink>
            {!namesType && <Badge>All types</Badge>}
            {!enabled && <Badge>Off</Badge>}
          </Group>
          {topics.map((topic) => (
            <Text key={topic} size="xs" c="dimmed" mt={4} style={{ overflowWrap: 'anywhere' }}>
              To the Kafka topic <Code>{topic}</Code>
            </Text>
          ))}
        </Row>
      ))}
    </Rows>
  );
}
