import { Button, Stack } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { useState } from 'react';
import { summarizedEventQuery } from '../api/events';
import { retrySubscription, subscriptionDeliveriesQuery } from '../api/subscriptions';
import type { Delivery, SubscriptionHealth } from '../api/types';
import { toast } from '../components/dialogs';
import { Pager } from '../components/Pager';
import { Rows } from '../components/Panel';
import { Empty, Loaded } from '../components/States';
import { Notice } from '../components/Tone';
import { count } from '../lib/format';
import { DeliveryRow } from './DeliveryRow';
import { undelivered } from './health';

export function Deliveries({ id, health }: { id: number; health: SubscriptionHealth | undefined }) {
  const [page, setPage] = useState(1);
  const deliveries = useQuery(subscriptionDeliveriesQuery(id, page));
  const retryAll = useMutation({
    mutationFn: () => retrySubscription(id),
    onSuccess: ({ retriedCount }) =>
      toast(`Trying ${count(retriedCount, 'delivery', 'deliveries')} again.`),
  });
  const failures = health ? undelivered(health) : 0;

  return (
    <Stack gap="sm">
      {failures > 0 && (
        <Notice
          tone="neutral"
          title={`${count(failures, 'event')} not delivered`}
          action={
            <Button
              size="xs"
              variant="default"
              loading={retryAll.isPending}
              onClick={() => retryAll.mutate()}
            >
              Retry all
            </Button>
          }
        >
          Mend the route or the filter under Rule if it is at fault, then retry.
        </Notice>
      )}
      <Loaded query={deliveries}>
        {({ items, limit, totalCount }) =>
          totalCount === 0 ? (
            <Empty icon={Send} title="Nothing delivered yet">
              Each new event that matches will be listed here, with what its routes did.
            </Empty>
          ) : (
            <>
              <Rows>
                {items.map((delivery) => (
                  <EventDelivery key={delivery.id} delivery={delivery} />
                ))}
              </Rows>
              <Pager page={page} limit={limit} totalCount={totalCount} onChange={setPage} />
            </>
          )
        }
      </Loaded>
    </Stack>
  );
}

function EventDelivery({ delivery }: { delivery: Delivery }) {
  const { data } = useQuery(summarizedEventQuery(delivery.eventId));
  return (
    <DeliveryRow
      delivery={delivery}
      title={data?.summary.sentence ?? delivery.eventType}
      to={`/events/${delivery.eventId}`}
    />
  );
}
