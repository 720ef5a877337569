//! What only the UI needs to know about subscriptions.

use std::sync::Arc;

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::event::Timestamp;
use crate::routing::tables::{self as db, DeliveryCounts};
use crate::routing::{self, Recipe, SubscriptionId};
use crate::service::Service;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionHealth {
    id: SubscriptionId,
    name: String,
    enabled: bool,
    counts: DeliveryCounts,
    /// Stored events were asked for, and not all have been matched yet.
    is_replaying: bool,
    #[schema(required)]
    last_delivery_at: Option<Timestamp>,
    #[schema(required)]
    last_error: Option<String>,
    #[schema(required)]
    last_error_at: Option<Timestamp>,
    /// Since when some delivery has always been waiting for a retry.
    #[schema(required)]
    failing_since: Option<Timestamp>,
}

/// List the ready-made subscriptions.
#[utoipa::path(
    get, path = "/internal/recipes",
    responses((status = 200, description = "All of them", body = Vec<Recipe>))
)]
pub async fn list_recipes() -> ApiResult<Json<Vec<Recipe>>> {
    routing::recipes().map(Json).map_err(ApiError::internal)
}

/// Sum up each subscription's ledger.
#[utoipa::path(
    get, path = "/internal/subscriptions/health",
    responses((status = 200, description = "In order of creation", body = Vec<SubscriptionHealth>))
)]
pub async fn list_subscription_health(
    State(service): State<Arc<Service>>,
) -> ApiResult<Json<Vec<SubscriptionHealth>>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let mut all = Vec::new();
        for subscription in db::subscriptions(&snapshot)? {
            let tally = db::tally(&snapshot, subscription.id)?;
            all.push(SubscriptionHealth {
                id: subscription.id,
                name: subscription.name,
                enabled: subscription.enabled,
                counts: tally.counts,
                is_replaying: !db::replays(&snapshot, subscription.id)?.is_empty(),
                last_delivery_at: tally.last_delivery_at,
                last_error: tally.last_error,
                last_error_at: tally.last_error_at,
                failing_since: tally.failing_since,
            });
        }
        Ok(Json(all))
    })
    .await
}
