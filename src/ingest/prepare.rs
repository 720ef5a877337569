//! The pipeline's first half: completing the envelope, validating and compressing.

use crossbeam_channel::Receiver;
use uuid::Uuid;

use super::{Destination, Job, Shared};
use crate::clock;
use crate::event::{Arrival, Event, NewEvent, Timestamp};
use crate::store::{EncodedItem, EventToStore, StoreError};

pub(super) type Prepared = Result<EncodedItem, StoreError>;

pub(super) fn run(shared: &Shared, jobs: &Receiver<Job>) {
    for job in jobs {
        let prepared = prepare(
            &shared.destination,
            &job.scope,
            job.events,
            job.history_before,
        );
        // The writer is gone only after a failure, which it has recorded.
        drop(job.done.send(prepared));
    }
}

fn prepare(
    to: &Destination,
    scope: &str,
    events: Vec<NewEvent>,
    history_before: Timestamp,
) -> Prepared {
    let validated = not_yet_stored(to, events)?
        .into_iter()
        .map(|event| validate(to, event));
    let events = validated.collect::<Result<Vec<_>, _>>()?;
    let serialized = events.iter().map(|event| {
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(&mut json, event)?;
        Ok(EventToStore {
            event,
            json,
            is_history: event.timestamp < history_before,
        })
    });
    Ok(EncodedItem::new(
        scope,
        &serialized.collect::<Result<Vec<_>, StoreError>>()?,
    ))
}

/// Saves work and repeated warnings. The writer's own check is the one that prevents doubles.
fn not_yet_stored(to: &Destination, events: Vec<NewEvent>) -> Result<Vec<NewEvent>, StoreError> {
    let snapshot = to.store.read()?;
    let mut new = Vec::with_capacity(events.len());
    for event in events {
        if !snapshot.has_event(&to.source_id, &event.source_event_id)? {
            new.push(event);
        }
    }
    Ok(new)
}

fn validate(to: &Destination, event: NewEvent) -> Result<Event, StoreError> {
    let schema = to.registry.schema_uri(event.payload.event_type());
    let mut event = event.into_event(Arrival {
        schema,
        // Version 7 rises with time, so the id index grows at its end.
        id: Uuid::now_v7(),
        source: to.source_type,
        event_source_id: &to.source_id,
        created_on: clock::now(),
    });
    // No schema looks into `sourceData`, so it is not copied for the validator.
    let source_data = std::mem::take(&mut event.source_data);
    event.validation_errors = to.registry.validate(&serde_json::to_value(&event)?);
    event.source_data = source_data;
    if !event.validation_errors.is_empty() {
        tracing::warn!(
            source = to.source_id,
            sourceEventId = event.source_event_id,
            errors = ?event.validation_errors,
            "an event failed schema validation, and is stored with its errors",
        );
    }
    Ok(event)
}
