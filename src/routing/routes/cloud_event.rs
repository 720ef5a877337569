//! An event as CloudEvents 1.0 carries it in structured mode.

use serde::Serialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::RouteRun;
use crate::event::Timestamp;

pub(super) const CONTENT_TYPE: &str = "application/cloudevents+json";

#[derive(Serialize)]
struct CloudEvent<'a> {
    specversion: &'static str,
    id: Uuid,
    source: String,
    r#type: &'a str,
    subject: &'a str,
    time: Timestamp,
    datacontenttype: &'static str,
    data: &'a RawValue,
}

pub(super) fn json(run: &RouteRun<'_>) -> serde_json::Result<String> {
    let envelope = run.envelope;
    serde_json::to_string(&CloudEvent {
        specversion: "1.0",
        id: envelope.id,
        source: format!("/axiom/event-sources/{}", envelope.event_source_id),
        r#type: &envelope.event_type,
        subject: &envelope.subject_url,
        time: envelope.timestamp,
        datacontenttype: "application/json",
        data: run.event,
    })
}
