import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { allPages, client, unwrap } from './client';
import { LIVE } from './live';
import type { Delivery, Schemas, SubscriptionDraft } from './types';

/** Deliveries move on without any event arriving, so these are read on a timer too. */
const refetchInterval = 3000;

const byId = (id: number) => ({ params: { path: { id } } });

export const subscriptionsQuery = queryOptions({
  queryKey: ['subscriptions'],
  queryFn: () =>
    allPages((query) => unwrap(client.GET('/api/v1/subscriptions', { params: { query } }))),
});

export const subscriptionQuery = (id: number) =>
  queryOptions({
    queryKey: ['subscription', id],
    queryFn: () => unwrap(client.GET('/api/v1/subscriptions/{id}', byId(id))),
    // A form starts from this, so it must not be an earlier visit's copy.
    gcTime: 0,
  });

export const subscriptionHealthQuery = queryOptions({
  queryKey: [LIVE, 'subscription-health'],
  queryFn: () => unwrap(client.GET('/internal/subscriptions/health')),
  refetchInterval,
});

export const recipesQuery = queryOptions({
  queryKey: ['recipes'],
  queryFn: () => unwrap(client.GET('/internal/recipes')),
  staleTime: 'static',
});

export const eventDeliveriesQuery = (id: string) =>
  queryOptions({
    queryKey: ['event-deliveries', id],
    queryFn: () =>
      unwrap(client.GET('/api/v1/stream/events/{id}/processing', { params: { path: { id } } })),
    refetchInterval,
  });

export const subscriptionDeliveriesQuery = (id: number, page: number) =>
  queryOptions({
    queryKey: [LIVE, 'subscription-deliveries', id, page],
    queryFn: () =>
      unwrap(
        client.GET('/internal/subscriptions/{id}/deliveries', {
          params: { path: { id }, query: { page } },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval,
  });

export const createSubscription = (body: SubscriptionDraft) =>
  unwrap(client.POST('/api/v1/subscriptions', { body }));

export const updateSubscription = (id: number, body: SubscriptionDraft) =>
  unwrap(client.PUT('/api/v1/subscriptions/{id}', { ...byId(id), body }));

export const deleteSubscription = (id: number) =>
  unwrap(client.DELETE('/api/v1/subscriptions/{id}', byId(id)));

export const testSubscription = (id: number, eventId: string) =>
  unwrap(client.POST('/api/v1/subscriptions/{id}/test', { ...byId(id), body: { eventId } }));

export const retrySubscription = (id: number) =>
  unwrap(client.POST('/api/v1/subscriptions/{id}/retry', byId(id)));

export const retryDelivery = ({ id, eventId }: Delivery) =>
  unwrap(
    client.POST('/api/v1/stream/events/{id}/processing/{entryId}/retry', {
      params: { path: { id: eventId, entryId: id } },
    }),
  );

export const countReplay = (body: Schemas['ReplayCountRequest']) =>
  unwrap(client.POST('/internal/subscriptions/replay-count', { body }));
