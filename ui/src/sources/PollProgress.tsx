import { Group, Progress, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { sourceHealthQuery, sourceStatusQuery } from '../api/sources';
import type { SourceStatus } from '../api/types';
import { Panel } from '../components/Panel';
import { count } from '../lib/format';

/** A progress bar for each source that is still loading its history. */
export function FirstPolls() {
  const { data: sources = [] } = useQuery(sourceHealthQuery);
  return sources
    .filter(({ state }) => state === 'never-polled')
    .map(({ id, name }) => <FirstPoll key={id} id={id} name={name} />);
}

function FirstPoll({ id, name }: { id: string; name: string }) {
  const { data: status } = useQuery(sourceStatusQuery(id));
  return <PollProgress title={`Loading ${name}`} progress={status?.progress} />;
}

interface PollProgressProps {
  title: string;
  progress: SourceStatus['progress'] | undefined;
}

export function PollProgress({ title, progress }: PollProgressProps) {
  const total = progress?.total;
  return (
    <Panel p="sm">
      <Stack gap={8}>
        <Group justify="space-between" gap={4}>
          <Text size="sm" fw={500}>
            {title}
          </Text>
          <Text size="xs" c="dimmed">
            {progress?.message ?? 'Starting'}
            {total ? ` · ${progress.done.toLocaleString()} of ${total.toLocaleString()}` : ''}
            {progress?.eventsIngested ? ` · ${count(progress.eventsIngested, 'event')} so far` : ''}
          </Text>
        </Group>
        <Progress
          aria-label={title}
          size="sm"
          value={total ? Math.min(100, (100 * progress.done) / total) : 100}
          animated={!total}
        />
      </Stack>
    </Panel>
  );
}
