//! How long events are kept.

use std::sync::Arc;

use axum::extract::State;

use crate::api::{ApiResult, Json, blocking};
use crate::service::{Retention, Service};

/// Read how long events are kept.
#[utoipa::path(get, path = "/api/v1/system/retention", tag = "system", responses(
    (status = 200, description = "The setting", body = Retention),
))]
pub async fn get_retention(State(service): State<Arc<Service>>) -> ApiResult<Json<Retention>> {
    blocking(move || Ok(Json(Retention::of(&service.store.read()?)?))).await
}

/// Set how long events are kept, and remove the older ones now.
#[utoipa::path(put, path = "/api/v1/system/retention", tag = "system", request_body = Retention,
    responses((status = 200, description = "The setting, once it is applied", body = Retention)))]
pub async fn set_retention(
    State(service): State<Arc<Service>>,
    Json(retention): Json<Retention>,
) -> ApiResult<Json<Retention>> {
    blocking(move || Ok(Json(service.set_retention(retention.event_retention_days)?))).await
}
