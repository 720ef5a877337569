//! Creating, reading, editing and deleting subscriptions.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::find_subscription;
use crate::api::{ApiResult, Json, Page, Paging, Path, blocking};
use crate::base::SeenVersion;
use crate::filter::Filter;
use crate::routing::{Subscription, SubscriptionDraft, SubscriptionId, tables as db};
use crate::service::Service;

/// A subscription, and what may keep it from doing what was meant.
#[derive(Serialize, ToSchema)]
pub struct SubscriptionReply {
    #[serde(flatten)]
    subscription: Subscription,
    /// Paths and type names that no schema has, and secrets that are missing.
    warnings: Vec<String>,
}

impl SubscriptionReply {
    fn new(service: &Service, subscription: Subscription) -> Self {
        let problems = match Filter::parse(&subscription.filter_expression) {
            Ok(filter) => filter.warnings(&service.registry, &subscription.event_types),
            Err(error) => vec![error],
        };
        let mut warnings = Vec::from_iter(problems.iter().map(ToString::to_string));
        warnings.extend(service.routing.route_warnings(&subscription));
        Self {
            subscription,
            warnings,
        }
    }
}

/// List subscriptions, in order of creation.
#[utoipa::path(
    get, path = "/api/v1/subscriptions", tag = "subscriptions", params(Paging),
    responses((status = 200, description = "One page", body = Page<SubscriptionReply>))
)]
pub async fn list_subscriptions(
    State(service): State<Arc<Service>>,
    paging: Paging,
) -> ApiResult<Json<Page<SubscriptionReply>>> {
    blocking(move || {
        let page = paging.cut(db::subscriptions(&service.store.read()?)?);
        let items = page
            .items
            .into_iter()
            .map(|it| SubscriptionReply::new(&service, it));
        Ok(Json(paging.page_of(items.collect(), page.total_count)))
    })
    .await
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
    blocking(move || {
        let created = service.routing.create(draft.check(&service.registry)?)?;
        Ok((
            StatusCode::CREATED,
            Json(SubscriptionReply::new(&service, created)),
        ))
    })
    .await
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
    blocking(move || {
        let subscription = find_subscription(&service.store.read()?, id)?;
        Ok(Json(SubscriptionReply::new(&service, subscription)))
    })
    .await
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
    blocking(move || {
        let updated = service
            .routing
            .update(id, draft.check(&service.registry)?, &seen)?;
        Ok(Json(SubscriptionReply::new(&service, updated)))
    })
    .await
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
