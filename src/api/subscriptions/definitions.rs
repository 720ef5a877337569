//! Creating, reading, editing and deleting subscriptions.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;

use crate::api::{ApiResult, Json, Page, Paging, Path, blocking};
use crate::base::SeenVersion;
use crate::routing::{SubscriptionDraft, SubscriptionId};
use crate::service::{Service, SubscriptionReply};

/// List subscriptions, in order of creation.
#[utoipa::path(
    get, path = "/api/v1/subscriptions", tag = "subscriptions", params(Paging),
    responses((status = 200, description = "One page", body = Page<SubscriptionReply>))
)]
pub async fn list_subscriptions(
    State(service): State<Arc<Service>>,
    paging: Paging,
) -> ApiResult<Json<Page<SubscriptionReply>>> {
    let (items, total_count) =
        blocking(move || Ok(service.subscriptions(paging.offset(), paging.limit)?)).await?;
    Ok(Json(paging.page_of(items, total_count)))
}

/// Create a subscription.
///
/// An earlier `processEventsFrom` routes the stored events dated from then on, once it is enabled.
#[utoipa::path(
    post, path = "/api/v1/subscriptions", tag = "subscriptions", request_body = SubscriptionDraft,
    responses((status = 201, description = "Created", body = SubscriptionReply))
)]
pub async fn create_subscription(
    State(service): State<Arc<Service>>,
    Json(draft): Json<SubscriptionDraft>,
) -> ApiResult<(StatusCode, Json<SubscriptionReply>)> {
    let created = blocking(move || Ok(service.create_subscription(draft)?)).await?;
    Ok((StatusCode::CREATED, Json(created)))
}

/// Get one subscription.
#[utoipa::path(
    get, path = "/api/v1/subscriptions/{id}", tag = "subscriptions", params(("id" = u64, Path)),
    responses((status = 200, description = "The subscription", body = SubscriptionReply))
)]
pub async fn get_subscription(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
) -> ApiResult<Json<SubscriptionReply>> {
    blocking(move || Ok(Json(service.subscription(id)?))).await
}

/// Replace a subscription.
///
/// A new filter applies to the events stored after it, and new routes to open deliveries too. An
/// omitted `processEventsFrom` is kept; an earlier one routes the stored events dated between it
/// and the old one.
#[utoipa::path(
    put, path = "/api/v1/subscriptions/{id}", tag = "subscriptions", request_body = SubscriptionDraft,
    params(
        ("id" = u64, Path),
        ("If-Match" = Option<String>, Header, description = "The `modifiedOn` that was last read, in quotes"),
    ),
    responses(
        (status = 200, description = "Saved", body = SubscriptionReply),
        (status = 412, description = "It has been changed since that `modifiedOn`"),
    )
)]
pub async fn update_subscription(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
    seen: SeenVersion,
    Json(draft): Json<SubscriptionDraft>,
) -> ApiResult<Json<SubscriptionReply>> {
    blocking(move || Ok(Json(service.update_subscription(id, draft, &seen)?))).await
}

/// Delete a subscription and its ledger entries.
#[utoipa::path(
    delete, path = "/api/v1/subscriptions/{id}", tag = "subscriptions", params(("id" = u64, Path)),
    responses((status = 204, description = "Deleted"))
)]
pub async fn delete_subscription(
    State(service): State<Arc<Service>>,
    Path(id): Path<SubscriptionId>,
) -> ApiResult<StatusCode> {
    blocking(move || Ok(service.routing.delete(id)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}
