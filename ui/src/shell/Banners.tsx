import { Button, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link, useMatch } from 'react-router';
import { sourceHealthQuery, sourcesQuery } from '../api/sources';
import { subscriptionHealthQuery } from '../api/subscriptions';
import { instanceQuery, removeSampleData, sampleDataQuery } from '../api/system';
import type { SourceHealth, SubscriptionHealth } from '../api/types';
import { Notice } from '../components/Tone';
import { count } from '../lib/format';
import { openSecretDialog } from '../settings/SecretDialog';
import { openTokenDialog } from '../sources/TokenDialog';
import classes from './Shell.module.css';

const MOST_OF_A_KIND = 3;

/** What needs the user, above every page. A broken source must never look like a quiet one. */
export function Banners() {
  const { data: sources = [] } = useQuery(sourceHealthQuery);
  const { data: subscriptions = [] } = useQuery(subscriptionHealthQuery);
  const { data: instance } = useQuery(instanceQuery);
  const failing = sources.filter(({ state }) => state === 'failing');
  const exhausted = subscriptions.filter(({ counts }) => counts.exhausted > 0);
  const hidden = [failing, exhausted].reduce(
    (sum, { length }) => sum + Math.max(0, length - MOST_OF_A_KIND),
    0,
  );

  return (
    <div className={classes.banners}>
      {instance?.missingSecrets.map(({ name, usedBy }) => (
        <Notice
          key={name}
          tone="warning"
          title={`The secret ${name} is missing`}
          action={
            <Button size="xs" variant="default" onClick={() => openSecretDialog({ name })}>
              Enter it
            </Button>
          }
        >
          It is needed by {usedBy.join(', ')}. Backups hold no secrets.
        </Notice>
      ))}
      {failing.slice(0, MOST_OF_A_KIND).map((source) => (
        <FailingSource key={source.id} health={source} />
      ))}
      {exhausted.slice(0, MOST_OF_A_KIND).map((subscription) => (
        <ExhaustedSubscription key={subscription.id} health={subscription} />
      ))}
      {hidden > 0 && <Notice tone="bad">{hidden} more under Sources and Subscriptions.</Notice>}
      {instance && <SampleData isDemo={instance.demo} />}
    </div>
  );
}

function FailingSource({ health: { id, name, lastError } }: { health: SourceHealth }) {
  const source = useQuery(sourcesQuery).data?.find((other) => other.id === id);
  const isOnItsPage = useMatch(`/sources/${id}`);
  const isAboutToken = /token|secret|credential/i.test(lastError ?? '');
  const action = (
    <Group gap="xs">
      {source && isAboutToken && (
        <Button size="xs" variant="default" onClick={() => openTokenDialog(source)}>
          Replace token
        </Button>
      )}
      {!isOnItsPage && (
        <Button size="xs" variant="default" component={Link} to={`/sources/${id}`}>
          See source
        </Button>
      )}
    </Group>
  );
  return (
    <Notice tone="bad" title={`${name} is failing`} action={action}>
      <Text inherit lineClamp={3}>
        {lastError}
      </Text>
      Axiom keeps trying, and catches up once this is mended.
    </Notice>
  );
}

function ExhaustedSubscription({
  health: { id, name, counts, lastError },
}: {
  health: SubscriptionHealth;
}) {
  const action = (
    <Button size="xs" variant="default" component={Link} to={`/subscriptions/${id}?tab=deliveries`}>
      See deliveries
    </Button>
  );
  return (
    <Notice
      tone="bad"
      title={`${name} gave up on ${count(counts.exhausted, 'event')}`}
      action={action}
    >
      <Text inherit lineClamp={2}>
        {lastError}
      </Text>
      Mend the route, then retry the deliveries.
    </Notice>
  );
}

function SampleData({ isDemo }: { isDemo: boolean }) {
  const { data } = useQuery(sampleDataQuery);
  const remove = useMutation({ mutationFn: removeSampleData });
  const isRelevant = [useMatch('/events'), useMatch('/sources')].some(Boolean);
  if (!data?.loaded || !isRelevant) return null;
  const action = !isDemo && (
    <Group gap="xs">
      <Button
        size="compact-xs"
        variant="default"
        loading={remove.isPending}
        onClick={() => remove.mutate()}
      >
        Remove it
      </Button>
      <Button size="compact-xs" variant="default" component={Link} to="/welcome">
        Connect your own
      </Button>
    </Group>
  );
  return (
    <Notice tone="accent" action={action}>
      You are looking at sample data.
    </Notice>
  );
}
