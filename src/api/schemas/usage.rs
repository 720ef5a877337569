//! Who gives and who takes each event type.

use std::sync::Arc;

use axum::extract::State;

use crate::api::{ApiResult, Json, blocking};
use crate::service::{Service, TypeUsage};

/// Lists each event type with the sources that produce it, and the subscriptions and topics that take it.
#[utoipa::path(get, path = "/api/v1/schemas/usage", tag = "schemas",
    responses((status = 200, description = "Every type, sorted by type", body = Vec<TypeUsage>)))]
pub async fn list_type_usage(
    State(service): State<Arc<Service>>,
) -> ApiResult<Json<Vec<TypeUsage>>> {
    blocking(move || Ok(Json(service.type_usage()?))).await
}
