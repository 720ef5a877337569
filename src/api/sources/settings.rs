//! Creating, reading, changing and deleting sources.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::api::{ApiResult, Json, Page, Paging, Path, Query, blocking};
use crate::event::SourceId;
use crate::service::Service;
use crate::sources::{NewSource, Source};

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct SourceFilters {
    /// Part of the name, in any letter case.
    filter_name: Option<String>,
    /// `jira` or `github`.
    filter_type: Option<String>,
}

/// Lists the sources, by id.
#[utoipa::path(get, path = "/api/v1/event-sources", tag = "sources", params(Paging, SourceFilters),
    responses((status = 200, description = "A page of sources", body = Page<Source>)))]
pub async fn list_sources(
    State(service): State<Arc<Service>>,
    paging: Paging,
    Query(filters): Query<SourceFilters>,
) -> ApiResult<Json<Page<Source>>> {
    let mut sources = blocking(move || Ok(service.sources.list()?)).await?;
    if let Some(name) = filters.filter_name.map(|name| name.to_lowercase()) {
        sources.retain(|source| source.name.to_lowercase().contains(&name));
    }
    if let Some(source_type) = filters.filter_type {
        sources.retain(|source| source.source_type.name().eq_ignore_ascii_case(&source_type));
    }
    Ok(Json(paging.cut(sources)))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct SiteChoice {
    /// Vouches that a new `baseUrl` is the site that this id's stored events came from.
    #[serde(default)]
    same_site: bool,
}

/// Adds a source.
#[utoipa::path(post, path = "/api/v1/event-sources", tag = "sources", params(SiteChoice), request_body = NewSource,
    responses(
        (status = 201, description = "The source", body = Source),
        (status = 409, description = "The id is taken, or has stored events from another site"),
    ))]
pub async fn create_source(
    State(service): State<Arc<Service>>,
    Query(choice): Query<SiteChoice>,
    Json(source): Json<NewSource>,
) -> ApiResult<(StatusCode, Json<Source>)> {
    let created = blocking(move || Ok(service.sources.create(source, choice.same_site)?)).await?;
    Ok((StatusCode::CREATED, Json(created)))
}

/// Reads a source.
#[utoipa::path(get, path = "/api/v1/event-sources/{id}", tag = "sources", params(("id" = String, Path)),
    responses((status = 200, description = "The source", body = Source)))]
pub async fn get_source(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
) -> ApiResult<Json<Source>> {
    blocking(move || Ok(Json(service.sources.get(&id)?))).await
}

/// Changes a source, which never resets it. A left-out `ingestFrom` stays as it is.
#[utoipa::path(put, path = "/api/v1/event-sources/{id}", tag = "sources",
    params(("id" = String, Path), SiteChoice), request_body = NewSource,
    responses(
        (status = 200, description = "The source", body = Source),
        (status = 409, description = "The id has stored events from another site"),
    ))]
pub async fn update_source(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
    Query(choice): Query<SiteChoice>,
    Json(source): Json<NewSource>,
) -> ApiResult<Json<Source>> {
    blocking(move || {
        Ok(Json(service.sources.update(
            &id,
            source,
            choice.same_site,
        )?))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct DeleteChoice {
    /// Deletes its events too.
    #[serde(default)]
    delete_events: bool,
}

/// Deletes a source. Its events stay, unless asked.
#[utoipa::path(delete, path = "/api/v1/event-sources/{id}", tag = "sources",
    params(("id" = String, Path), DeleteChoice), responses((status = 204, description = "Deleted")))]
pub async fn delete_source(
    State(service): State<Arc<Service>>,
    Path(id): Path<SourceId>,
    Query(choice): Query<DeleteChoice>,
) -> ApiResult<StatusCode> {
    blocking(move || Ok(service.sources.delete(&id, choice.delete_events)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}
