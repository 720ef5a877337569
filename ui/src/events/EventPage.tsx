import { Anchor, Button, Code, List, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { ArrowUpRight, Zap } from 'lucide-react';
import { Link, useParams } from 'react-router';
import { eventQuery } from '../api/events';
import { eventDeliveriesQuery } from '../api/subscriptions';
import type { AxiomEvent } from '../api/types';
import { JsonBlock } from '../components/CodeBlock';
import { Columns, Page, Section } from '../components/Page';
import { Facts, Rows } from '../components/Panel';
import { Loaded, LoadedPage, Nothing } from '../components/States';
import { Notice } from '../components/Tone';
import { usePageKeys } from '../components/usePageKeys';
import { fullTime } from '../lib/format';
import { webAddress } from '../lib/links';
import { SourceLink } from '../sources/SourceName';
import { DeliveryRow } from '../subscriptions/DeliveryRow';
import { itemOf, sentenceText } from './describe';
import { listAddress } from './filters';
import { ItemSnapshot } from './ItemSnapshot';
import { Timeline } from './Timeline';
import { WhatChanged } from './WhatChanged';

const back = () => ({ to: listAddress(), label: 'Events' });

export function EventPage() {
  const { id = '' } = useParams();
  return (
    <LoadedPage query={useQuery(eventQuery(id))} title="Event" back={back()}>
      {(event) => <EventDetail event={event} />}
    </LoadedPage>
  );
}

function EventDetail({ event }: { event: AxiomEvent }) {
  const item = itemOf(event);
  const address = webAddress(event.ref)?.href;
  usePageKeys([['o', () => address && window.open(address, '_blank', 'noreferrer')]]);

  const actions = (
    <>
      {address && (
        <Button
          component="a"
          href={address}
          target="_blank"
          rel="noreferrer"
          variant="default"
          size="xs"
          rightSection={<ArrowUpRight size={14} />}
        >
          Open in {event.source === 'jira' ? 'Jira' : 'GitHub'}
        </Button>
      )}
      <Button
        component={Link}
        to={`/subscriptions/new?like=${event.id}`}
        size="xs"
        leftSection={<Zap size={14} />}
      >
        Subscribe to events like this
      </Button>
    </>
  );

  return (
    <Page
      title={sentenceText(event)}
      description={fullTime(event.timestamp)}
      back={back()}
      actions={actions}
    >
      <Columns aside={<Timeline event={event} />} asideWidth={300}>
        <ValidationAlert errors={event.validationErrors ?? []} />
        <WhatChanged event={event} />
        {item && <ItemSnapshot event={event} item={item} />}
        <Deliveries event={event} />
        <Record event={event} />
      </Columns>
    </Page>
  );
}

function ValidationAlert({ errors }: { errors: string[] }) {
  if (errors.length === 0) return null;
  return (
    <Notice tone="warning" title="This event does not match its schema">
      It was stored and routed like any other, but a filter or script may find these fields other
      than it expects.
      <List size="sm" mt={6} spacing={4}>
        {errors.map((error, index) => (
          <List.Item key={index}>
            <Code bg="transparent" p={0}>
              {error}
            </Code>
          </List.Item>
        ))}
      </List>
    </Notice>
  );
}

function Deliveries({ event }: { event: AxiomEvent }) {
  return (
    <Section title="Deliveries">
      <Loaded query={useQuery(eventDeliveriesQuery(event.id))}>
        {({ items }) =>
          items.length === 0 ? (
            <Nothing>No subscription has acted on this event.</Nothing>
          ) : (
            <Rows>
              {items.map((delivery) => (
                <DeliveryRow
                  key={delivery.id}
                  delivery={delivery}
                  title={delivery.subscriptionName}
                  to={`/subscriptions/${delivery.subscriptionId}`}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}

function Record({ event }: { event: AxiomEvent }) {
  const [isOpen, { toggle }] = useDisclosure();
  const toggleButton = (
    <Button variant="default" size="xs" aria-expanded={isOpen} onClick={toggle}>
      {isOpen ? 'Hide' : 'Show'} raw JSON
    </Button>
  );
  return (
    <Section title="Record" actions={toggleButton}>
      <Stack gap="sm">
        <Facts
          facts={{
            Type: (
              <Anchor component={Link} to={`/catalogue/${event.type}`} inherit>
                {event.type}
              </Anchor>
            ),
            Source: <SourceLink id={event.eventSourceId} />,
            'Id at the source': event.sourceEventId,
            Stored: fullTime(event.createdOn),
          }}
        />
        {isOpen && <JsonBlock label="Raw JSON" value={event} />}
      </Stack>
    </Section>
  );
}
