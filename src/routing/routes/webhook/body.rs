//! The three shapes in which a webhook carries an event.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::event::Timestamp;
use crate::routing::routes::{RouteRun, escape_markup};

/// The event as stored, a CloudEvents 1.0 envelope around it, or a Slack message about it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WebhookFormat {
    #[default]
    Axiom,
    CloudEvents,
    Slack,
}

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

#[derive(Serialize)]
struct SlackMessage {
    text: String,
    /// Off, so that a title's `*` and `_` are shown as typed.
    mrkdwn: bool,
    unfurl_links: bool,
}

impl WebhookFormat {
    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Axiom | Self::Slack => "application/json",
            Self::CloudEvents => "application/cloudevents+json",
        }
    }

    pub(super) fn body(self, run: &RouteRun<'_>) -> serde_json::Result<String> {
        let envelope = run.envelope;
        match self {
            Self::Axiom => Ok(run.event.get().to_owned()),
            Self::CloudEvents => serde_json::to_string(&CloudEvent {
                specversion: "1.0",
                id: envelope.id,
                source: format!("/axiom/event-sources/{}", envelope.event_source_id),
                r#type: &envelope.event_type,
                subject: &envelope.subject_url,
                time: envelope.timestamp,
                datacontenttype: "application/json",
                data: run.event,
            }),
            Self::Slack => serde_json::to_string(&SlackMessage {
                text: escape_markup(&format!("{}\n{}", run.sentence(), envelope.subject_url)),
                mrkdwn: false,
                unfurl_links: false,
            }),
        }
    }
}
