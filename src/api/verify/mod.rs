//! Checking a source's stored events against Jira.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::sources::calling_out;
use super::{ApiError, ApiResult, Json, Path};
use crate::event::SourceId;
use crate::service::Service;
use crate::sources::jira::verify::{VerifyReport, verify};
use crate::sources::{PollError, SourceType};

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new().routes(routes!(verify_source))
}

/// Reads a Jira source's raw activity again, and compares it with the stored events.
#[utoipa::path(post, path = "/api/v1/event-sources/{id}/verify", tag = "sources", params(("id" = String, Path)),
    responses(
        (status = 200, description = "The report, whether there are differences or not", body = VerifyReport),
        (status = 502, description = "Jira could not be read", body = ApiError)))]
async fn verify_source(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
) -> ApiResult<Json<VerifyReport>> {
    calling_out(service, move |service| {
        let record = service.sources.record(&id)?;
        if record.source.source_type != SourceType::Jira {
            return Err(ApiError::bad_request(format!(
                "verify checks Jira sources only, and {id:?} is a {} source",
                record.source.source_type.name()
            )));
        }
        let access = service.sources.access(record.source.clone());
        match access.and_then(|access| verify(&access, &record, &service.store)) {
            Ok(report) => Ok(Json(report)),
            Err(error @ PollError::Ingest(_)) => Err(ApiError::internal(error)),
            Err(error) => Err(ApiError::new(StatusCode::BAD_GATEWAY, error)),
        }
    })
    .await
}
