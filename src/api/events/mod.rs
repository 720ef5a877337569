//! `/stream/events`: the stored events, served exactly as they were stored.

mod counts;
mod export;
mod filters;
mod newest;
mod search;

use std::sync::Arc;

use axum::extract::State;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{ApiError, ApiResult, Json, Paging, Path, Query, blocking};
use crate::event::Event;
use crate::service::Service;
use crate::store::{Snapshot, StoreError, StoredEvent};
use filters::{ContentFilters, IndexedFilters};
pub(super) use newest::{NewestFirst, Rank};

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(list_events))
        .routes(routes!(get_event))
        .routes(routes!(counts::get_event_histogram))
        .routes(routes!(counts::list_event_facets))
        .routes(routes!(export::export_events))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct EventPage {
    #[schema(value_type = Vec<Event>)]
    items: Vec<Box<RawValue>>,
    total_count: u64,
    /// Present, and false, when a scan stopped early: there are at least `totalCount`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    total_count_exact: Option<bool>,
    page: usize,
    limit: usize,
}

/// Lists events, newest `timestamp` first, ties in reverse order of storing.
#[utoipa::path(get, path = "/api/v1/stream/events", tag = "events", params(Paging, IndexedFilters, ContentFilters),
    responses((status = 200, description = "A page of events", body = EventPage)))]
async fn list_events(
    State(service): State<Arc<Service>>,
    paging: Paging,
    Query(indexed): Query<IndexedFilters>,
    Query(content): Query<ContentFilters>,
) -> ApiResult<Json<EventPage>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let positions = paging.offset()..paging.offset().saturating_add(paging.limit);
        let found = search::find(
            &snapshot,
            &indexed.into(),
            content.compile(&snapshot)?.as_mut(),
            positions,
        )?;
        let events = found
            .seqs
            .into_iter()
            .filter_map(|seq| snapshot.event_at(seq).transpose());
        Ok(Json(EventPage {
            items: events
                .map(|event| event?.into_raw())
                .collect::<Result<_, StoreError>>()?,
            total_count: found.total,
            total_count_exact: (!found.is_total_exact).then_some(false),
            page: paging.page,
            limit: paging.limit,
        }))
    })
    .await
}

/// Reads one event.
#[utoipa::path(get, path = "/api/v1/stream/events/{id}", tag = "events", params(("id" = String, Path)),
    responses((status = 200, description = "The event", body = Event)))]
async fn get_event(
    State(service): State<Arc<Service>>,
    Path(id): Path<String>,
) -> ApiResult<Json<Box<RawValue>>> {
    blocking(move || Ok(Json(find_event(&service.store.read()?, &id)?.into_raw()?))).await
}

/// The event with that id, or a 404.
pub(super) fn find_event(snapshot: &Snapshot, id: &str) -> ApiResult<StoredEvent> {
    let event = id
        .parse()
        .ok()
        .map(|id| snapshot.event_by_id(id))
        .transpose()?;
    event.flatten().ok_or_else(|| {
        ApiError::not_found(format!(
            "there is no event with the id {id:?}; GET /api/v1/stream/events lists them"
        ))
    })
}
