import { Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { refusalsQuery } from '../../api/sources';
import type { Schemas } from '../../api/types';
import { CodeBlock } from '../../components/CodeBlock';
import { Section } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { Row, Rows } from '../../components/Panel';
import { Loaded, Nothing } from '../../components/States';
import { Time } from '../../components/Time';
import { Status } from '../../components/Tone';

const PER_PAGE = 10;

export function Refusals({ id }: { id: string }) {
  const [page, setPage] = useState(1);
  return (
    <Section
      title="Not stored"
      description="The latest hundred. What comes with a wrong token, over 4 MiB or during a pause is not listed."
    >
      <Loaded query={useQuery(refusalsQuery(id))}>
        {(refusals) =>
          refusals.length === 0 ? (
            <Nothing>No event has been found invalid.</Nothing>
          ) : (
            <>
              <Rows>
                {refusals.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((refusal) => (
                  <RefusalRow key={refusal.id} {...refusal} />
                ))}
              </Rows>
              <Pager page={page} limit={PER_PAGE} totalCount={refusals.length} onChange={setPage} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function RefusalRow({ reason, errors, text, receivedOn }: Schemas['Refusal']) {
  const [isOpen, { toggle }] = useDisclosure();
  return (
    <Row>
      <Stack gap={4} fz="sm">
        <Group gap="xs">
          {reason === 'invalid' ? (
            <Status tone="bad">Refused</Status>
          ) : (
            <Status tone="warning">Same id, other content</Status>
          )}
          <Text size="xs" c="dimmed" mr="auto">
            <Time at={receivedOn} />
          </Text>
          <Button variant="default" size="compact-xs" aria-expanded={isOpen} onClick={toggle}>
            {isOpen ? 'Hide' : 'Show'} what was sent
          </Button>
        </Group>
        {errors.map((error, index) => (
          <div key={index}>{error}</div>
        ))}
        {isOpen && <CodeBlock label="What was sent" text={text} />}
      </Stack>
    </Row>
  );
}
