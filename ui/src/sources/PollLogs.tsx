import { Box, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { pollLogsQuery } from '../api/sources';
import type { Schemas } from '../api/types';
import { inPlainWords } from '../api/wording';
import { Section } from '../components/Page';
import { Pager } from '../components/Pager';
import { Row, Rows } from '../components/Panel';
import { Loaded, Nothing } from '../components/States';
import { Time } from '../components/Time';
import { duration } from '../lib/format';
import { pollOutcome } from './pollOutcome';

export function PollLogs({ id }: { id: string }) {
  const [page, setPage] = useState(1);
  return (
    <Section title="Poll log" description="The last three days.">
      <Loaded query={useQuery(pollLogsQuery(id, page))}>
        {({ items, limit, totalCount }) =>
          totalCount === 0 ? (
            <Nothing>No poll has finished yet.</Nothing>
          ) : (
            <>
              <Rows>
                {items.map((log) => (
                  <LogRow key={log.id} log={log} />
                ))}
              </Rows>
              <Pager page={page} limit={limit} totalCount={totalCount} onChange={setPage} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function LogRow({ log }: { log: Schemas['PollLog'] }) {
  const { status, detail, durationMs, createdOn } = log;
  const [Icon, color, label] =
    status === 'error'
      ? [CircleAlert, 'var(--bad)', 'Failed']
      : detail
        ? [TriangleAlert, 'var(--warning)', 'Succeeded, with warnings']
        : [CircleCheck, 'var(--good)', 'Succeeded'];
  return (
    <Row>
      <Group gap="xs" wrap="nowrap" align="flex-start" fz="sm">
        <Icon
          size={15}
          color={color}
          role="img"
          aria-label={label}
          style={{ flex: 'none', marginTop: 3 }}
        />
        <Box flex={1} miw={0}>
          {pollOutcome(log)}
          {detail?.split('\n').map((line, index) => (
            <Text key={index} size="xs" c="dimmed" mt={2}>
              {inPlainWords(line)}
            </Text>
          ))}
        </Box>
        <Text size="xs" c="dimmed" flex="none" mt={2}>
          {duration(durationMs)} · <Time at={createdOn} />
        </Text>
      </Group>
    </Row>
  );
}
