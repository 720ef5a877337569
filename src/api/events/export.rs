//! Every matching event as JSON Lines, for `axiom events`.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::filters::{ContentFilters, IndexedFilters, Matcher};
use crate::api::{ApiResult, Query, blocking};
use crate::service::Service;
use crate::store::{Order, Selection, Snapshot};

const CHUNK_BYTES: usize = 64 << 10;

/// Streams events as JSON Lines, oldest `timestamp` first. The `Last-Event-ID` header, sent to
/// `/stream/live`, continues from there with no gap and no repeat.
#[utoipa::path(get, path = "/internal/events/export", params(IndexedFilters, ContentFilters),
    responses((status = 200, description = "An event a line", body = String, content_type = "application/x-ndjson")))]
pub async fn export_events(
    State(service): State<Arc<Service>>,
    Query(indexed): Query<IndexedFilters>,
    Query(content): Query<ContentFilters>,
) -> ApiResult<impl IntoResponse> {
    let (last_seq, matcher, snapshot) = blocking(move || {
        let snapshot = service.store.read()?;
        Ok((snapshot.last_seq()?, content.compile(&snapshot)?, snapshot))
    })
    .await?;
    let (chunks, mut body) = mpsc::channel(2);
    tokio::task::spawn_blocking(move || {
        let send = |chunk| chunks.blocking_send(Ok(chunk)).is_ok();
        if let Err(error) = write_lines(&snapshot, &indexed.into(), matcher, send) {
            // This cuts the reply off, so that a part cannot pass for the whole.
            chunks.blocking_send(Err(error)).ok();
        }
    });
    // Until the first chunk is sent, a failure can still be answered in words.
    let first = body.recv().await.transpose()?;
    let body = stream::iter(first.map(Ok)).chain(ReceiverStream::new(body));
    let headers = [
        ("content-type", "application/x-ndjson".to_owned()),
        ("last-event-id", last_seq.to_string()),
    ];
    Ok((headers, Body::from_stream(body)))
}

/// Ends early once `send` says that nobody is reading.
fn write_lines(
    snapshot: &Snapshot,
    selection: &Selection,
    mut matcher: Option<Matcher>,
    send: impl Fn(Vec<u8>) -> bool,
) -> ApiResult<()> {
    let mut chunk = Vec::new();
    for seq in snapshot.select(selection, Order::OldestFirst)? {
        let Some(event) = snapshot.event_at(seq?)? else {
            continue;
        };
        let verdict = matcher
            .as_mut()
            .map(|it| it.matches(&event.head, &event.json));
        if verdict.unwrap_or(Ok(true))? {
            chunk.extend(event.json);
            chunk.push(b'\n');
        }
        if chunk.len() >= CHUNK_BYTES && !send(std::mem::take(&mut chunk)) {
            return Ok(());
        }
    }
    send(chunk);
    Ok(())
}
