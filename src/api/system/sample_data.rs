//! Sample data, for a first look.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, HoldsRealData, Json, SharedHost, blocking};
use crate::service::Service;

#[derive(Serialize, ToSchema)]
pub struct SampleDataState {
    loaded: bool,
}

/// Tell whether sample data is loaded.
#[utoipa::path(get, path = "/internal/sample-data", responses(
    (status = 200, description = "The state", body = SampleDataState),
))]
pub async fn get_sample_data(
    State(service): State<Arc<Service>>,
    Extension(host): Extension<SharedHost>,
) -> ApiResult<Json<SampleDataState>> {
    let loaded = blocking(move || Ok(host.has_sample_data(&service)?)).await?;
    Ok(Json(SampleDataState { loaded }))
}

/// Add the sample sources, whose events then arrive by polling.
#[utoipa::path(post, path = "/internal/sample-data", responses(
    (status = 201, description = "The state", body = SampleDataState),
    (status = 409, description = "The data folder holds real sources or their events"),
))]
pub async fn load_sample_data(
    State(service): State<Arc<Service>>,
    Extension(host): Extension<SharedHost>,
) -> ApiResult<(StatusCode, Json<SampleDataState>)> {
    blocking(move || match host.load_sample_data(&service) {
        Ok(()) => Ok((StatusCode::CREATED, Json(SampleDataState { loaded: true }))),
        Err(error) if error.is::<HoldsRealData>() => Err(ApiError::conflict(error)),
        Err(error) => Err(error.into()),
    })
    .await
}

/// Remove the sample sources and their events.
#[utoipa::path(delete, path = "/internal/sample-data", responses(
    (status = 204, description = "No sample data is left"),
))]
pub async fn remove_sample_data(
    State(service): State<Arc<Service>>,
    Extension(host): Extension<SharedHost>,
) -> ApiResult<StatusCode> {
    blocking(move || Ok(host.remove_sample_data(&service)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}
