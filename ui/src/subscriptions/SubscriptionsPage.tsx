import { Badge, Box, Button, Group, SimpleGrid, Stack, Switch, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, Zap } from 'lucide-react';
import { Link } from 'react-router';
import {
  recipesQuery,
  subscriptionHealthQuery,
  subscriptionsQuery,
  updateSubscription,
} from '../api/subscriptions';
import type { Subscription } from '../api/types';
import { Page, Section } from '../components/Page';
import { CoverLink, Panel, Row, Rows } from '../components/Panel';
import { Empty, Loaded } from '../components/States';
import { Time } from '../components/Time';
import { draftFrom } from './draft';
import { HealthStatus } from './health';
import { routeNames } from './routeKinds';

export function SubscriptionsPage() {
  const create = (
    <Button component={Link} to="/subscriptions/new" size="xs" leftSection={<Plus size={14} />}>
      New subscription
    </Button>
  );
  return (
    <Page
      title="Subscriptions"
      description="Rules that act on the events you care about."
      actions={create}
    >
      <Stack gap="xl">
        <Loaded query={useQuery(subscriptionsQuery)}>
          {(subscriptions) =>
            subscriptions.length === 0 ? (
              <Empty icon={Zap} title="No subscriptions yet">
                A subscription can notify you, call a webhook, run a command or keep a file. A
                recipe below is the quickest start.
              </Empty>
            ) : (
              <Rows>
                {subscriptions.map((subscription) => (
                  <SubscriptionRow key={subscription.id} subscription={subscription} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <Recipes />
      </Stack>
    </Page>
  );
}

function SubscriptionRow({ subscription }: { subscription: Subscription }) {
  const { id, name, description, labels, eventTypes, routing } = subscription;
  const health = useQuery(subscriptionHealthQuery).data?.find((other) => other.id === id);
  const turn = useMutation({
    mutationFn: (enabled: boolean) =>
      updateSubscription(id, { ...draftFrom(subscription), description, enabled }),
  });

  return (
    <Row>
      <Group gap={14} wrap="nowrap">
        <Switch
          size="xs"
          style={{ zIndex: 1 }}
          aria-label={`${name} is on`}
          checked={subscription.enabled}
          onChange={(event) => turn.mutate(event.currentTarget.checked)}
        />
        <Box flex={1} miw={0}>
          <Group gap={6} fz="sm">
            <CoverLink to={`/subscriptions/${id}`}>{name}</CoverLink>
            {labels.map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
          </Group>
          <Text size="xs" c="dimmed" truncate>
            {routeNames(routing)} · {eventTypes.join(', ') || 'all types'}
          </Text>
        </Box>
        {health?.lastDeliveryAt && (
          <Text size="xs" c="dimmed" visibleFrom="sm">
            <Time at={health.lastDeliveryAt} />
          </Text>
        )}
        {health && <HealthStatus health={health} />}
      </Group>
    </Row>
  );
}

function Recipes() {
  return (
    <Section
      title="Recipes"
      description="Ready-made rules. You see what one matches before you create it."
    >
      <Loaded query={useQuery(recipesQuery)}>
        {(recipes) => (
          <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="xs">
            {recipes.map(({ id, name, description }) => (
              <Panel key={id} fz="sm" p="sm">
                <CoverLink to={`/subscriptions/new?recipe=${id}`}>{name}</CoverLink>
                <Text size="xs" c="dimmed" mt={4} lh={1.5}>
                  {description}
                </Text>
              </Panel>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Section>
  );
}
