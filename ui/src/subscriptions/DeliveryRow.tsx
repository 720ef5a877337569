import { Anchor, Box, Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { Link } from 'react-router';
import { retryDelivery } from '../api/subscriptions';
import type { Delivery } from '../api/types';
import { CodeBlock } from '../components/CodeBlock';
import { Row } from '../components/Panel';
import { Time } from '../components/Time';
import { Status, type Tone } from '../components/Tone';
import { duration, fullTime } from '../lib/format';
import { routeName } from './routeKinds';

const STATUSES: Record<Delivery['status'], [Tone, string]> = {
  pending: ['neutral', 'Waiting'],
  completed: ['good', 'Delivered'],
  failed: ['warning', 'Will retry'],
  exhausted: ['bad', 'Gave up'],
  filter_error: ['bad', 'Filter error'],
  dismissed: ['neutral', 'Dismissed'],
};

interface DeliveryRowProps {
  delivery: Delivery;
  title: string;
  to: string;
}

export function DeliveryRow({ delivery, title, to }: DeliveryRowProps) {
  const {
    status,
    errorMessage,
    attemptCount,
    maxAttempts,
    lastAttemptAt,
    nextAttemptAt,
    outcomes,
  } = delivery;
  const [tone, label] = STATUSES[status];
  const [isOpen, { toggle }] = useDisclosure();
  const retry = useMutation({ mutationFn: () => retryDelivery(delivery) });
  const canRetry = status !== 'pending' && status !== 'completed';

  return (
    <Row>
      <Stack gap={6}>
        <Group gap="4px 12px">
          <Box flex="1 1 200px" miw={0}>
            <Anchor component={Link} to={to} c="inherit" size="sm" fw={500} data-row-link>
              {title}
            </Anchor>
            <Text size="xs" c="dimmed">
              {lastAttemptAt ? <Time at={lastAttemptAt} /> : 'Not tried yet'}
              {status === 'failed' && ` · attempt ${attemptCount} of ${maxAttempts}`}
              {status === 'failed' && nextAttemptAt && (
                <>
                  {' '}
                  · next <Time at={nextAttemptAt} />
                </>
              )}
            </Text>
          </Box>
          <Group gap="xs">
            <Status tone={tone}>{label}</Status>
            {canRetry && (
              <Button
                variant="default"
                size="compact-xs"
                loading={retry.isPending}
                onClick={() => retry.mutate()}
              >
                Retry
              </Button>
            )}
            {outcomes.length > 0 && (
              <Button variant="default" size="compact-xs" aria-expanded={isOpen} onClick={toggle}>
                Attempts
              </Button>
            )}
          </Group>
        </Group>
        {errorMessage && status !== 'completed' && (
          <Text size="sm" c="var(--bad)">
            {errorMessage}
          </Text>
        )}
        {isOpen && <CodeBlock label="Attempts" text={outcomes.map(describeOutcome).join('\n\n')} />}
      </Stack>
    </Row>
  );
}

function describeOutcome({
  startedAt,
  routeType,
  status,
  durationMs,
  errorMessage,
  answer,
}: Delivery['outcomes'][number]): string {
  const heading = `${fullTime(startedAt)} · ${routeName(routeType)} · ${status} · ${duration(durationMs)}`;
  return [heading, errorMessage, answer?.body.trim()].filter(Boolean).join('\n');
}
