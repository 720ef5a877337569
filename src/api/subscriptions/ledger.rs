//! Reading the ledger, and asking for another attempt.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{find_event, find_subscription};
use crate::api::{ApiError, ApiResult, Json, Page, Paging, Path, blocking};
use crate::event::{Envelope, Timestamp, TypeName};
use crate::routing::{
    Decided, Delivery, DeliveryStatus, LedgerId, MAX_ATTEMPTS, RouteOutcome, Subscription,
    SubscriptionId, tables as db,
};
use crate::service::Service;
use crate::store::{Snapshot, StoreError};

/// What has become of one matched event in one subscription.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LedgerEntry {
    id: LedgerId,
    subscription_id: SubscriptionId,
    subscription_name: String,
    event_id: Uuid,
    event_type: TypeName,
    event_ref: String,
    status: DeliveryStatus,
    #[schema(required)]
    error_message: Option<String>,
    attempt_count: u32,
    max_attempts: u32,
    #[schema(required)]
    last_attempt_at: Option<Timestamp>,
    #[schema(required)]
    next_attempt_at: Option<Timestamp>,
    /// The last 50 runs of its routes, oldest first.
    outcomes: Vec<RouteOutcome>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LedgerEntries {
    items: Vec<LedgerEntry>,
    total_count: usize,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetryAllReply {
    retried_count: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DismissAllReply {
    dismissed_count: u64,
}

/// List an event's ledger entries, one for each subscription that it matched.
#[utoipa::path(
    get, path = "/api/v1/stream/events/{id}/processing", tag = "subscriptions",
    params(("id" = String, Path)),
    responses((status = 200, description = "All of them", body = LedgerEntries))
)]
pub async fn list_event_deliveries(
    State(service): State<Arc<Service>>,
    Path(id): Path<String>,
) -> ApiResult<Json<LedgerEntries>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let seq = find_event(&snapshot, &id)?.head.seq;
        let items = describe(&snapshot, db::deliveries_of_event(&snapshot, seq)?)?;
        let total_count = items.len();
        Ok(Json(LedgerEntries { items, total_count }))
    })
    .await
}

/// Make one more attempt now.
///
/// It skips the routes that are done. After a `filter_error`, the filter is asked again first.
#[utoipa::path(
    post, path = "/api/v1/stream/events/{id}/processing/{entryId}/retry", tag = "subscriptions",
    params(("id" = String, Path), ("entryId" = u64, Path)),
    responses(
        (status = 200, description = "The entry, before the attempt is made", body = LedgerEntry),
        (status = 204, description = "The filter now says no, so the entry is gone"),
        (status = 409, description = "It is pending or completed"),
    )
)]
pub async fn retry_delivery(
    State(service): State<Arc<Service>>,
    Path((id, entry_id)): Path<(String, LedgerId)>,
) -> ApiResult<Response> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let seq = find_event(&snapshot, &id)?.head.seq;
        reply_to(
            service.routing.retry(seq, entry_id)?,
            &snapshot,
            entry_id,
            "retried",
        )
    })
    .await
}

/// Give up an entry that needs attention. It can still be retried, until retention removes its event.
#[utoipa::path(
    post, path = "/api/v1/stream/events/{id}/processing/{entryId}/dismiss", tag = "subscriptions",
    params(("id" = String, Path), ("entryId" = u64, Path)),
    responses(
        (status = 200, description = "The entry", body = LedgerEntry),
        (status = 409, description = "It needs no attention"),
    )
)]
pub async fn dismiss_delivery(
    State(service): State<Arc<Service>>,
    Path((id, entry_id)): Path<(String, LedgerId)>,
) -> ApiResult<Response> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let seq = find_event(&snapshot, &id)?.head.seq;
        reply_to(
            service.routing.dismiss(seq, entry_id)?,
            &snapshot,
            entry_id,
            "dismissed",
        )
    })
    .await
}

fn reply_to(
    decided: Decided,
    snapshot: &Snapshot,
    id: LedgerId,
    done: &str,
) -> ApiResult<Response> {
    let entry = match decided {
        Decided::Changed(delivery) => describe(snapshot, vec![delivery])?.pop(),
        Decided::NoLongerMatches => return Ok(StatusCode::NO_CONTENT.into_response()),
        Decided::Refused => {
            return Err(ApiError::conflict(format!(
                "The entry needs no attention; only a failed, exhausted or filter_error entry can be {done}"
            )));
        }
        Decided::NotFound => None,
    };
    entry.map(|it| Json(it).into_response()).ok_or_else(|| {
        ApiError::not_found(format!(
            "The event has no ledger entry {id}; GET its /processing to list them"
        ))
    })
}

/// Give up each of a subscription's entries that needs attention.
#[utoipa::path(
    post, path = "/api/v1/subscriptions/{id}/dismiss", tag = "subscriptions",
    params(("id" = u64, Path)),
    responses((status = 200, description = "They are dismissed", body = DismissAllReply))
)]
pub async fn dismiss_subscription_failures(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
) -> ApiResult<Json<DismissAllReply>> {
    blocking(move || {
        find_subscription(&service.store.read()?, id)?;
        let dismissed_count = service.routing.dismiss_all(id)?;
        Ok(Json(DismissAllReply { dismissed_count }))
    })
    .await
}

/// List the entries that are `failed`, `exhausted` or `filter_error`, newest event first.
#[utoipa::path(
    get, path = "/api/v1/stream/processing/failures", tag = "subscriptions", params(Paging),
    responses((status = 200, description = "One page", body = Page<LedgerEntry>))
)]
pub async fn list_failed_deliveries(
    State(service): State<Arc<Service>>,
    paging: Paging,
) -> ApiResult<Json<Page<LedgerEntry>>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let all = db::subscriptions(&snapshot)?;
        page(&snapshot, &all, &DeliveryStatus::NEEDING_ATTENTION, paging)
    })
    .await
}

/// Make one more attempt for each of a subscription's entries that needs attention.
#[utoipa::path(
    post, path = "/api/v1/subscriptions/{id}/retry", tag = "subscriptions",
    params(("id" = u64, Path)),
    responses((status = 200, description = "They are due now", body = RetryAllReply))
)]
pub async fn retry_subscription(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
) -> ApiResult<Json<RetryAllReply>> {
    blocking(move || {
        find_subscription(&service.store.read()?, id)?;
        let retried_count = service.routing.retry_all(id)?;
        Ok(Json(RetryAllReply { retried_count }))
    })
    .await
}

/// List a subscription's ledger entries, newest event first.
#[utoipa::path(
    get, path = "/internal/subscriptions/{id}/deliveries", params(("id" = u64, Path), Paging),
    responses((status = 200, description = "One page", body = Page<LedgerEntry>))
)]
pub async fn list_subscription_deliveries(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
    paging: Paging,
) -> ApiResult<Json<Page<LedgerEntry>>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let subscription = find_subscription(&snapshot, id)?;
        page(&snapshot, &[subscription], &DeliveryStatus::ALL, paging)
    })
    .await
}

fn page(
    snapshot: &Snapshot,
    subscriptions: &[Subscription],
    statuses: &[DeliveryStatus],
    paging: Paging,
) -> ApiResult<Json<Page<LedgerEntry>>> {
    let ids: Vec<_> = subscriptions.iter().map(|it| it.id).collect();
    let mut total_count = 0;
    for &id in &ids {
        total_count += db::tally(snapshot, id)?.counts.sum(statuses);
    }
    let entries = db::newest_deliveries(snapshot, &ids, statuses, paging.offset(), paging.limit)?;
    Ok(Json(
        paging.page_of(describe(snapshot, entries)?, total_count),
    ))
}

/// Leaves out the entries of a subscription that was just deleted, and of an unreadable event.
fn describe(snapshot: &Snapshot, entries: Vec<Delivery>) -> ApiResult<Vec<LedgerEntry>> {
    let mut described = Vec::new();
    for entry in entries {
        let subscription = db::subscription(snapshot, entry.subscription_id)?;
        let event = match snapshot.event_at(entry.first_event()) {
            Err(StoreError::Corrupt(_)) => None,
            event => event?.and_then(|it| serde_json::from_slice::<Envelope>(&it.json).ok()),
        };
        let Some((subscription, event)) = subscription.zip(event) else {
            continue;
        };
        described.push(LedgerEntry {
            id: entry.id,
            subscription_id: subscription.id,
            subscription_name: subscription.name,
            event_id: event.id,
            event_type: event.event_type,
            event_ref: event.subject_url,
            status: entry.status,
            error_message: entry.error_message,
            attempt_count: entry.attempt_count,
            max_attempts: MAX_ATTEMPTS,
            last_attempt_at: entry.last_attempt_at,
            next_attempt_at: entry.due_at,
            outcomes: entry.outcomes,
        });
    }
    Ok(described)
}
