//! Reading the ledger, and retrying or dismissing what failed.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::{ApiResult, Json, Page, Paging, Path, blocking};
use crate::routing::{LedgerId, SubscriptionId};
use crate::service::{Decision, LedgerEntry, Service};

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
    let items = blocking(move || Ok(service.event_deliveries(&id)?)).await?;
    let total_count = items.len();
    Ok(Json(LedgerEntries { items, total_count }))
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
    let entry = blocking(move || Ok(service.decide_delivery(&id, entry_id, Decision::Retry)?));
    entry.await.map(entry_or_nothing)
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
    let entry = blocking(move || Ok(service.decide_delivery(&id, entry_id, Decision::Dismiss)?));
    entry.await.map(entry_or_nothing)
}

fn entry_or_nothing(entry: Option<LedgerEntry>) -> Response {
    match entry {
        Some(entry) => Json(entry).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    }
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
    let dismissed_count =
        blocking(move || Ok(service.decide_deliveries(id, Decision::Dismiss)?)).await?;
    Ok(Json(DismissAllReply { dismissed_count }))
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
    let (items, total_count) =
        blocking(move || Ok(service.failed_deliveries(paging.offset(), paging.limit)?)).await?;
    Ok(Json(paging.page_of(items, total_count)))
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
    let retried_count =
        blocking(move || Ok(service.decide_deliveries(id, Decision::Retry)?)).await?;
    Ok(Json(RetryAllReply { retried_count }))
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
    let (items, total_count) =
        blocking(move || Ok(service.subscription_deliveries(id, paging.offset(), paging.limit)?))
            .await?;
    Ok(Json(paging.page_of(items, total_count)))
}
