import { Anchor, Button, Switch } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { Link, useNavigate, useParams } from 'react-router';
import {
  pollSource,
  sourceHealthQuery,
  sourceQuery,
  sourceStatusQuery,
  updateSource,
} from '../api/sources';
import type { Source } from '../api/types';
import { toast } from '../components/dialogs';
import { ExternalLink } from '../components/ExternalLink';
import { Columns, Page, Section } from '../components/Page';
import { Facts, Panel } from '../components/Panel';
import { LoadedPage } from '../components/States';
import { Time } from '../components/Time';
import { Notice } from '../components/Tone';
import { count, fullTime, interval } from '../lib/format';
import { openDeleteDialog } from './DeleteDialog';
import { openEditDialog } from './EditDialog';
import { KINDS, scopesOf } from './kinds';
import { PollLogs } from './PollLogs';
import { PollProgress } from './PollProgress';
import { SourceState } from './SourceState';
import { openTokenDialog } from './TokenDialog';
import { Verification } from './Verification';

const BACK = { to: '/sources', label: 'Sources' };

export function SourcePage() {
  const { id = '' } = useParams();
  return (
    <LoadedPage query={useQuery(sourceQuery(id))} title="Source" back={BACK}>
      {(source) => <SourceDetail key={id} source={source} />}
    </LoadedPage>
  );
}

function SourceDetail({ source }: { source: Source }) {
  const navigate = useNavigate();
  const { data: status } = useQuery(sourceStatusQuery(source.id));
  const health = useQuery(sourceHealthQuery).data?.find(({ id }) => id === source.id);
  const poll = useMutation({
    mutationFn: () => pollSource(source.id),
    onSuccess: ({ message }) => toast(message),
  });
  const turn = useMutation({
    mutationFn: (enabled: boolean) => updateSource({ ...source, enabled }),
  });

  const actions = (
    <>
      <Button variant="default" size="xs" onClick={() => openEditDialog(source)}>
        Edit
      </Button>
      <Button variant="default" size="xs" onClick={() => openTokenDialog(source)}>
        Replace token
      </Button>
      <Button
        variant="default"
        size="xs"
        onClick={() => openDeleteDialog(source, () => navigate(BACK.to))}
      >
        Delete
      </Button>
      <Button
        size="xs"
        leftSection={<RefreshCw size={14} />}
        loading={poll.isPending}
        onClick={() => poll.mutate()}
      >
        Poll now
      </Button>
    </>
  );

  const aside = (
    <>
      <Section title="Status">
        <Panel>
          <Facts
            facts={{
              Polling: (
                <Switch
                  size="xs"
                  label={`Every ${interval(source.pollInterval)}`}
                  checked={source.enabled}
                  onChange={(event) => turn.mutate(event.currentTarget.checked)}
                />
              ),
              Health: health && <SourceState state={health.state} />,
              'Last success': status?.lastSuccessAt ? (
                <Time at={status.lastSuccessAt} />
              ) : (
                'Not yet'
              ),
              'Last error': status?.lastErrorAt && <Time at={status.lastErrorAt} />,
              Events: status && (
                <Anchor component={Link} to={`/events?source=${source.id}`} inherit>
                  {count(status.totalEventsProduced, 'event')}
                </Anchor>
              ),
              Site: (
                <ExternalLink href={source.baseUrl}>
                  {source.baseUrl.replace('https://', '')}
                </ExternalLink>
              ),
              [KINDS[source.sourceType].scopesLabel]: scopesOf(source).join(', '),
              'History from': fullTime(source.ingestFrom),
              Id: source.id,
            }}
          />
        </Panel>
      </Section>
      {status?.progress && (!status.lastSuccessAt || status.progress.done > 0) && (
        <PollProgress
          title={status.lastSuccessAt ? 'Polling' : 'Loading'}
          progress={status.progress}
        />
      )}
    </>
  );

  return (
    <Page title={source.name} description={source.description} back={BACK} actions={actions}>
      <Columns aside={aside} asideWidth={340} isAsideFirst>
        {status?.pausedUntil && (
          <Notice tone="warning" title={`Paused until ${fullTime(status.pausedUntil)}`}>
            {KINDS[source.sourceType].name} asked for a break. Nothing is skipped.
          </Notice>
        )}
        {source.sourceType === 'jira' && <Verification id={source.id} />}
        <PollLogs id={source.id} />
      </Columns>
    </Page>
  );
}
