//! Every matching event as JSON Lines, for `axiom events`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};

use super::filters::{ContentFilters, Filters, IndexedFilters};
use crate::api::{ApiResult, blocking};
use crate::service::Service;
use crate::service::search::Export;

/// Streams events as JSON Lines, oldest `timestamp` first. If it fails once it has begun, the last
/// line is the error. The `Last-Event-ID` header, sent to `/stream/live`, continues from there with
/// no gap and no repeat.
#[utoipa::path(get, path = "/internal/events/export", params(IndexedFilters, ContentFilters),
    responses((status = 200, description = "An event a line", body = String, content_type = "application/x-ndjson")))]
pub async fn export_events(
    State(service): State<Arc<Service>>,
    Filters { selection, content }: Filters,
) -> ApiResult<impl IntoResponse> {
    let export = blocking(move || Ok(service.export_events(selection, &content)?)).await?;
    let headers = [
        ("content-type", "application/x-ndjson".to_owned()),
        ("last-event-id", export.stored_through.to_string()),
    ];
    // Until the first lines are sent, a failure can still have its status.
    let (first, export) = next_lines(export).await?.unzip();
    let rest = stream::unfold(export, |export| async move {
        match next_lines(export?).await {
            Ok(next) => next.map(|(lines, export)| (lines, Some(export))),
            Err(error) => Some((format!("{}\n", serde_json::json!(error)).into(), None)),
        }
    });
    let lines = stream::iter(first).chain(rest).map(Ok::<_, Infallible>);
    Ok((headers, Body::from_stream(lines)))
}

/// Nothing is read, and no thread waits, until the client has room for more.
async fn next_lines(mut export: Export) -> ApiResult<Option<(Vec<u8>, Export)>> {
    loop {
        let chunk;
        (chunk, export) = blocking(move || Ok((export.next_chunk()?, export))).await?;
        if !chunk.as_ref().is_some_and(Vec::is_empty) {
            return Ok(chunk.map(|lines| (lines, export)));
        }
    }
}
