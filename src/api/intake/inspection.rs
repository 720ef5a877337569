//! What an intake source takes, and what it has refused.

use std::sync::Arc;

use axum::extract::State;

use crate::api::{ApiResult, Json, Path, blocking};
use crate::event::SourceId;
use crate::service::Service;
use crate::sources::intake::{Offered, Refusal};

/// Lists the latest hundred events that an intake source did not store, newest first.
#[utoipa::path(get, path = "/api/v1/event-sources/{id}/refusals", tag = "intake", params(("id" = String, Path)),
    responses((status = 200, description = "The refused events, and the repeats whose content differed", body = Vec<Refusal>)))]
pub async fn list_refusals(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
) -> ApiResult<Json<Vec<Refusal>>> {
    blocking(move || Ok(Json(service.sources.refusals(&id)?))).await
}

/// Lists the types that an intake source's folders hold now.
#[utoipa::path(get, path = "/internal/event-sources/{id}/types", params(("id" = String, Path)),
    responses((status = 200, description = "The types, and the schemas that cannot be used", body = Offered)))]
pub async fn list_offered_types(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
) -> ApiResult<Json<Offered>> {
    blocking(move || Ok(Json(service.sources.offered_by(&id)?))).await
}
