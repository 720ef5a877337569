//! Packs: sources and subscriptions as a file to share.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;

use crate::api::{ApiError, ApiResult, Json, SharedHost, blocking};
use crate::service::Service;
use crate::service::packs::{self, Pack, PackError, PackImport, PackLabel, PackPreview};

/// Export every source and subscription, with no secret, password or account's e-mail address.
#[utoipa::path(post, path = "/api/v1/system/packs/export", tag = "system", request_body = PackLabel,
    responses((status = 200, description = "The pack", body = Pack)))]
pub async fn export_pack(
    State(service): State<Arc<Service>>,
    Json(label): Json<PackLabel>,
) -> ApiResult<Json<Pack>> {
    blocking(move || Ok(Json(packs::export(&service, label)?))).await
}

/// Tell what an import would add, what clashes, and what it lacks.
#[utoipa::path(post, path = "/internal/packs/preview", request_body = Pack,
    responses((status = 200, description = "Nothing was changed", body = PackPreview)))]
pub async fn preview_pack(
    State(service): State<Arc<Service>>,
    Json(pack): Json<Pack>,
) -> ApiResult<Json<PackPreview>> {
    blocking(move || Ok(Json(packs::preview(&service, pack)?))).await
}

/// Import a pack, all or nothing. Everything arrives disabled and names no secret.
#[utoipa::path(post, path = "/api/v1/system/packs/import", tag = "system", request_body = Pack, responses(
    (status = 200, description = "What was created", body = PackImport),
    (status = 409, description = "A source's id or a subscription's name is taken, or the demo cannot keep a source"),
))]
pub async fn import_pack(
    State(service): State<Arc<Service>>,
    Extension(host): Extension<SharedHost>,
    Json(pack): Json<Pack>,
) -> ApiResult<Json<PackImport>> {
    if pack.has_sources() {
        host.refuse_unless_data_is_kept()?;
    }
    blocking(move || Ok(Json(packs::import(&service, pack)?))).await
}

impl From<PackError> for ApiError {
    fn from(error: PackError) -> Self {
        match error {
            PackError::NotAPack | PackError::Invalid(_) => Self::bad_request(error),
            PackError::Clash(_) => Self::conflict(error),
            PackError::Source(error) => error.into(),
            PackError::Store(error) => error.into(),
        }
    }
}
