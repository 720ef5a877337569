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
use crate::app::App;
use crate::event::Timestamp;
use crate::routing::{
    DeliveryStatus, Entry, Envelope, MAX_ATTEMPTS, Retried, RouteOutcome, Subscription,
};
use crate::store::{Snapshot, routing as db};

/// What has become of one matched event in one subscription.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LedgerEntry {
    id: u64,
    subscription_id: u64,
    subscription_name: String,
    event_id: Uuid,
    event_type: String,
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

/// List an event's ledger entries, one for each subscription that it matched.
#[utoipa::path(
    get, path = "/api/v1/stream/events/{id}/processing", tag = "subscriptions",
    params(("id" = String, Path)),
    responses((status = 200, description = "All of them", body = LedgerEntries))
)]
pub async fn list_event_deliveries(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
) -> ApiResult<Json<LedgerEntries>> {
    blocking(move || {
        let snapshot = app.store.read()?;
        let seq = find_event(&snapshot, &id)?.head.seq;
        let items = describe(&snapshot, db::entries_of_event(&snapshot, seq)?)?;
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
    State(app): State<Arc<App>>,
    Path((id, entry_id)): Path<(String, u64)>,
) -> ApiResult<Response> {
    let no_entry = move || {
        ApiError::not_found(format!(
            "The event has no ledger entry {entry_id}; GET its /processing to list them"
        ))
    };
    blocking(move || {
        let snapshot = app.store.read()?;
        match app
            .routing
            .retry(find_event(&snapshot, &id)?.head.seq, entry_id)?
        {
            Retried::Again(entry) => {
                let entry = describe(&snapshot, vec![entry])?.pop();
                Ok(Json(entry.ok_or_else(no_entry)?).into_response())
            }
            Retried::NoLongerMatches => Ok(StatusCode::NO_CONTENT.into_response()),
            Retried::Refused => Err(ApiError::conflict(
                "The entry is pending or completed; only a failed, exhausted or filter_error \
                 entry can be retried",
            )),
            Retried::NotFound => Err(no_entry()),
        }
    })
    .await
}

/// List the entries that are `failed`, `exhausted` or `filter_error`, newest event first.
#[utoipa::path(
    get, path = "/api/v1/stream/processing/failures", tag = "subscriptions", params(Paging),
    responses((status = 200, description = "One page", body = Page<LedgerEntry>))
)]
pub async fn list_failed_deliveries(
    State(app): State<Arc<App>>,
    paging: Paging,
) -> ApiResult<Json<Page<LedgerEntry>>> {
    blocking(move || {
        let snapshot = app.store.read()?;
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
    State(app): State<Arc<App>>,
    Path(id): Path<u64>,
) -> ApiResult<Json<RetryAllReply>> {
    blocking(move || {
        find_subscription(&app.store.read()?, id)?;
        let retried_count = app.routing.retry_all(id)?;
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
    State(app): State<Arc<App>>,
    Path(id): Path<u64>,
    paging: Paging,
) -> ApiResult<Json<Page<LedgerEntry>>> {
    blocking(move || {
        let snapshot = app.store.read()?;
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
    let ids: Vec<u64> = subscriptions.iter().map(|it| it.id).collect();
    let mut total_count = 0;
    for &id in &ids {
        total_count += db::tally(snapshot, id)?.counts.sum(statuses);
    }
    let entries = db::newest_entries(snapshot, &ids, statuses, paging.offset(), paging.limit)?;
    Ok(Json(
        paging.page_of(describe(snapshot, entries)?, total_count),
    ))
}

/// Leaves out the entries of a subscription that was just deleted.
fn describe(snapshot: &Snapshot, entries: Vec<Entry>) -> ApiResult<Vec<LedgerEntry>> {
    let mut described = Vec::new();
    for entry in entries {
        let subscription = db::subscription(snapshot, entry.subscription_id)?;
        let Some((subscription, event)) = subscription.zip(snapshot.event_at(entry.seq)?) else {
            continue;
        };
        let event: Envelope = serde_json::from_slice(&event.json).map_err(ApiError::internal)?;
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
            next_attempt_at: entry.next_attempt_at,
            outcomes: entry.outcomes,
        });
    }
    Ok(described)
}
