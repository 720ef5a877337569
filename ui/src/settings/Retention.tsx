import { Select } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { listEvents } from '../api/events';
import { retentionQuery, setRetention } from '../api/system';
import { ask, toast } from '../components/dialogs';
import { count, daysAgo } from '../lib/format';
import { Setting } from './Setting';

const DAYS = [0, 7, 30, 90, 180, 365, 730];

export function Retention() {
  const retention = useQuery(retentionQuery);
  const current = retention.data?.eventRetentionDays;
  const save = useMutation({
    async mutationFn(days: number) {
      if (days > 0 && !(await confirmPurge(days))) return;
      await setRetention(days);
      toast(days > 0 ? `Events are kept for ${count(days, 'day')}.` : 'Events are kept for ever.');
    },
  });
  const choices = [...new Set([...DAYS, current ?? 0])].sort((a, b) => a - b);

  return (
    <Setting
      name="Keep events"
      description="Older events are deleted, and are not read from the source again."
    >
      <Select
        aria-label="Keep events"
        size="xs"
        w={130}
        data={choices.map((days) => ({
          value: String(days),
          label: days > 0 ? count(days, 'day') : 'For ever',
        }))}
        value={current === undefined ? null : String(current)}
        error={retention.error?.message}
        allowDeselect={false}
        disabled={current === undefined}
        onChange={(days) => save.mutate(Number(days))}
      />
    </Setting>
  );
}

async function confirmPurge(days: number): Promise<boolean> {
  const { totalCount } = await listEvents({ until: daysAgo(days), limit: 1 });
  if (totalCount === 0) return true;
  return ask({
    title: `Delete ${count(totalCount, 'event')}?`,
    body: `That many are older than ${count(days, 'day')}. Only a backup can bring them back.`,
    confirm: 'Delete them',
    isDestructive: true,
  });
}
