//! What only the UI needs to know about subscriptions.

use std::sync::Arc;

use axum::extract::State;

use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::routing::{self, Recipe};
use crate::service::{Service, SubscriptionHealth};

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
    blocking(move || Ok(Json(service.subscription_health()?))).await
}
