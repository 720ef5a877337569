//! The three shapes in which a webhook carries an event.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::routing::routes::{RouteRun, cloud_event, escape_markup};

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
            Self::CloudEvents => cloud_event::CONTENT_TYPE,
        }
    }

    pub(super) fn body(self, run: &RouteRun<'_>) -> serde_json::Result<String> {
        let envelope = run.envelope;
        match self {
            Self::Axiom => Ok(run.event.get().to_owned()),
            Self::CloudEvents => cloud_event::json(run),
            Self::Slack => serde_json::to_string(&SlackMessage {
                text: escape_markup(&match envelope.subject_url.starts_with("http") {
                    true => format!("{}\n{}", run.sentence(), envelope.subject_url),
                    false => run.sentence(),
                }),
                mrkdwn: false,
                unfurl_links: false,
            }),
        }
    }
}
