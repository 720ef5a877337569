import { Anchor, Box, Button, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { deletedSourcesQuery, removeKeptEvents } from '../api/sources';
import type { Schemas } from '../api/types';
import { ask } from '../components/dialogs';
import { Section } from '../components/Page';
import { Row, Rows } from '../components/Panel';
import { count } from '../lib/format';

export function DeletedSources() {
  const { data: deleted = [] } = useQuery(deletedSourcesQuery);
  if (deleted.length === 0) return null;
  return (
    <Section title="Events of deleted sources" description="They are still in the event list.">
      <Rows>
        {deleted.map((source) => (
          <DeletedRow key={source.id} source={source} />
        ))}
      </Rows>
    </Section>
  );
}

export function DeletedRow({ source }: { source: Schemas['DeletedSource'] }) {
  const { id, name, scopes, eventCount } = source;
  const remove = useMutation({ mutationFn: () => removeKeptEvents(id) });
  const confirm = async () => {
    const isAgreed = await ask({
      title: `Remove the events of ${name}?`,
      body: `This removes ${count(eventCount, 'event')} for good, with their deliveries. One that is still open is not sent.`,
      confirm: 'Remove for good',
      isDestructive: true,
    });
    if (isAgreed) remove.mutate();
  };
  return (
    <Row>
      <Group gap="4px 16px">
        <Box flex="1 1 220px" miw={0} fz="sm" fw={500}>
          {name}
          <Text size="xs" c="dimmed" truncate>
            {scopes.join(', ')}
          </Text>
        </Box>
        <Anchor component={Link} to={`/events?source=${id}`} size="sm">
          {count(eventCount, 'event')}
        </Anchor>
        <Button
          size="xs"
          variant="default"
          loading={remove.isPending}
          onClick={() => void confirm()}
        >
          Remove events
        </Button>
      </Group>
    </Row>
  );
}
