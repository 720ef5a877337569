//! `/stream/live`: server-sent events. They are read from the store as fast as the client takes
//! them, so a slow client loses nothing and holds no more than one batch in memory.

use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use utoipa::IntoParams;

use super::{blocking_while_wanted, parse_field};
use crate::api::{ApiError, ApiResult, Query, blocking};
use crate::filter::Filter;
use crate::service::Service;
use crate::store::Seq;

/// Of events read, matching or not, before the snapshot is let go.
const BATCH_BYTES: usize = 256 << 10;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LiveFilter {
    /// A filter expression. An event on which it fails does not match.
    filter: Option<String>,
}

/// Sends each event as it is stored, as the `data` of a message with an `id`. The first message has
/// only an `id`, so that a client that has seen no event yet can also resume with no gap.
#[utoipa::path(get, path = "/api/v1/stream/live", tag = "events",
    params(LiveFilter, ("Last-Event-ID" = Option<u64>, Header, nullable = false,
        description = "Starts after the message with this `id`, instead of now. 0 starts with the first stored event.")),
    responses((status = 200, description = "Server-sent events, until Axiom stops", body = String, content_type = "text/event-stream")))]
pub async fn follow_events(
    State(service): State<Arc<Service>>,
    Query(query): Query<LiveFilter>,
    headers: HeaderMap,
) -> ApiResult<impl IntoResponse> {
    let shutdown = service.shutdown.clone();
    let follower = blocking(move || {
        Ok(Follower {
            filter: Arc::new(parse_field("filter", query.filter.as_deref())?),
            position: Seq(start(&headers, service.store.read()?.last_seq()?.0)?),
            service,
        })
    })
    .await?;
    let opening = sse::Event::default().id(follower.position.to_string());
    let batches = stream::try_unfold(follower, |mut follower| async move {
        let messages = follower
            .next_batch()
            .await?
            .into_iter()
            .map(Ok::<_, ApiError>);
        Ok::<_, ApiError>(Some((stream::iter(messages), follower)))
    });
    let messages = stream::iter([Ok(opening)])
        .chain(batches.try_flatten())
        .take_until(async move { shutdown.requested().await });
    Ok(Sse::new(messages).keep_alive(KeepAlive::default()))
}

/// The arrival number to start after.
fn start(headers: &HeaderMap, last_stored: u64) -> ApiResult<u64> {
    let Some(given) = headers.get("last-event-id").filter(|it| !it.is_empty()) else {
        return Ok(last_stored);
    };
    match given.to_str().ok().and_then(|it| it.parse().ok()) {
        Some(position) if position <= last_stored => Ok(position),
        // Waiting for that number would skip all events up to it.
        Some(position) => Err(ApiError::bad_request(format!(
            "Last-Event-ID: {position} is past the last stored event, {last_stored}, as after a \
             restore; leave it out to start now, or send 0 for all events"
        ))),
        None => Err(ApiError::bad_request(
            "Last-Event-ID: send the `id` of a message of this stream, which is a whole number",
        )),
    }
}

struct Follower {
    service: Arc<Service>,
    filter: Arc<Filter>,
    /// The arrival number of the last event that was read.
    position: Seq,
}

impl Follower {
    /// Waits for unread events. The batch is empty if none of them matches.
    async fn next_batch(&mut self) -> ApiResult<Vec<sse::Event>> {
        let (filter, after) = (Arc::clone(&self.filter), self.position);
        let mut arrivals = self.service.store.arrivals();
        (arrivals.wait_for(|last| *last > after).await).map_err(ApiError::internal)?;
        let read = move |service: &Service, unwanted: &CancellationToken| {
            read_batch(service, &filter, after, unwanted)
        };
        let (messages, position) = blocking_while_wanted(&self.service, read).await?;
        self.position = position;
        Ok(messages)
    }
}

/// The messages, and the position after them.
fn read_batch(
    service: &Service,
    filter: &Filter,
    after: Seq,
    unwanted: &CancellationToken,
) -> ApiResult<(Vec<sse::Event>, Seq)> {
    let snapshot = service.store.read()?;
    let logins = snapshot.source_logins()?;
    let (mut messages, mut bytes_read) = (Vec::new(), 0);
    for event in snapshot.events_after(after)? {
        let event = event?;
        let seq = event.head.seq;
        let me = (logins.get(&event.head.partition.source_id)).and_then(Option::as_deref);
        if filter.matches(&event.json, me) == Ok(true) {
            let message = sse::Event::default().id(seq.to_string());
            messages.push(message.data(String::from_utf8_lossy(&event.json)));
        }
        bytes_read += event.json.len();
        if bytes_read >= BATCH_BYTES || unwanted.is_cancelled() {
            return Ok((messages, seq));
        }
    }
    // Not the last event's own number: later ones may have been purged.
    Ok((messages, snapshot.last_seq()?))
}
