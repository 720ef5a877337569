import { Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { offeredTypesQuery } from '../../api/sources';
import { Section } from '../../components/Page';
import { CoverLink, Row, Rows } from '../../components/Panel';
import { Loaded } from '../../components/States';
import { Doubts } from '../Doubts';

export function OfferedTypes({ id }: { id: string }) {
  return (
    <Section title="Types" description="What it takes, each with the schema that an event names.">
      <Loaded query={useQuery(offeredTypesQuery(id))}>
        {({ types, problems }) => (
          <>
            <Doubts title="Some schemas cannot be used" doubts={problems} />
            <Rows>
              {types.map(({ type, uri }) => (
                <Row key={type}>
                  <Group gap="2px 16px" fz="sm" justify="space-between">
                    <CoverLink to={`/catalogue/${type}`}>{type}</CoverLink>
                    <Text size="xs" c="dimmed" miw={0}>
                      {uri}
                    </Text>
                  </Group>
                </Row>
              ))}
            </Rows>
          </>
        )}
      </Loaded>
    </Section>
  );
}
