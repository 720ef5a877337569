//! How much of each project or repository a source has read.

use std::sync::Arc;

use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::api::{ApiResult, Json, Path, Query, blocking};
use crate::event::SourceId;
use crate::service::Service;
use crate::sources::ScopeCoverage;

/// Says from when each of a source's projects or repositories is covered, and what gaps it has.
#[utoipa::path(get, path = "/api/v1/event-sources/{id}/coverage", tag = "sources", params(("id" = String, Path)),
    responses((status = 200, description = "One for each project or repository", body = Vec<ScopeCoverage>)))]
pub async fn get_source_coverage(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
) -> ApiResult<Json<Vec<ScopeCoverage>>> {
    blocking(move || Ok(Json(service.sources.coverage(&id)?))).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ScopeChoice {
    /// One project or repository; all unless given.
    scope: Option<String>,
}

/// Has the next poll read the gaps. What it finds there is history, and is not routed.
#[utoipa::path(post, path = "/api/v1/event-sources/{id}/fill-gaps", tag = "sources",
    params(("id" = String, Path), ScopeChoice),
    responses((status = 200, description = "The coverage now", body = Vec<ScopeCoverage>)))]
pub async fn fill_source_gaps(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
    Query(ScopeChoice { scope }): Query<ScopeChoice>,
) -> ApiResult<Json<Vec<ScopeCoverage>>> {
    blocking(move || Ok(Json(service.sources.fill_gaps(&id, scope.as_deref())?))).await
}
