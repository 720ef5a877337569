//! How long events are kept.

use std::sync::Arc;

use axum::extract::State;

use crate::api::{ApiResult, Json, blocking};
use crate::app::{App, Retention};

/// Read how long events are kept.
#[utoipa::path(get, path = "/api/v1/system/retention", tag = "system", responses(
    (status = 200, description = "The setting", body = Retention),
))]
pub async fn get_retention(State(app): State<Arc<App>>) -> ApiResult<Json<Retention>> {
    blocking(move || Ok(Json(Retention::of(&app.store.read()?)?))).await
}

/// Set how long events are kept, and remove the older ones now.
#[utoipa::path(put, path = "/api/v1/system/retention", tag = "system", request_body = Retention,
    responses((status = 200, description = "The setting, once it is applied", body = Retention)))]
pub async fn set_retention(
    State(app): State<Arc<App>>,
    Json(retention): Json<Retention>,
) -> ApiResult<Json<Retention>> {
    blocking(move || Ok(retention.save(&app)?)).await?;
    Ok(Json(retention))
}
