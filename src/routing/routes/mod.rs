//! What a subscription can do with an event. A kind of route is one module that implements
//! [`Action`], and one variant of [`RouteKind`]. Routes know nothing of the ledger.

mod archive;
mod command;
mod context;
mod notify;
mod redact;
mod report;
mod run;
mod webhook;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use strum::VariantNames;
use utoipa::ToSchema;

use super::RouteId;
use super::members::{null_as_default, refuse_misspelt};
use crate::base::InvalidField;

use archive::ArchiveRoute;
use command::CommandRoute;
use notify::NotifyRoute;
use run::RouteRun;
use webhook::WebhookRoute;

pub(super) use context::RouteContext;
pub use report::{Failure, FailureKind, Report, RouteAnswer, RouteRequest};
pub(super) use run::{Backlog, OutgoingEvent};
pub use webhook::connection_failure;

/// One thing that a subscription does with a matching event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Route {
    /// Given on saving. Send it back with an edited route, so that it stays the same route.
    #[serde(
        default,
        deserialize_with = "null_as_default",
        skip_serializing_if = "str::is_empty"
    )]
    pub id: RouteId,
    #[serde(flatten)]
    pub kind: RouteKind,
}

#[derive(
    Debug, Clone, PartialEq, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RouteKind {
    Webhook(WebhookRoute),
    Notify(NotifyRoute),
    Command(CommandRoute),
    Archive(ArchiveRoute),
}

/// By hand, since the derived one does not say which member is wrong.
impl<'de> Deserialize<'de> for RouteKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut route = Map::deserialize(deserializer)?;
        match route.remove("type").as_ref().and_then(Value::as_str) {
            Some("webhook") => read(route, WebhookRoute::MEMBERS).map(Self::Webhook),
            Some("notify") => read(route, &[]).map(Self::Notify),
            Some("command") => read(route, CommandRoute::MEMBERS).map(Self::Command),
            Some("archive") => read(route, ArchiveRoute::MEMBERS).map(Self::Archive),
            _ => Err(de::Error::custom(format_args!(
                "type: must be one of {}",
                Self::VARIANTS.join(", ")
            ))),
        }
    }
}

fn read<T: DeserializeOwned, E: de::Error>(
    route: Map<String, Value>,
    members: &[&str],
) -> Result<T, E> {
    refuse_misspelt("this route", route.keys(), members).map_err(E::custom)?;
    serde_path_to_error::deserialize(&Value::Object(route)).map_err(E::custom)
}

impl RouteKind {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn secret_names(&self) -> Vec<&str> {
        match self {
            Self::Webhook(route) => route.secret_names(),
            _ => Vec::new(),
        }
    }

    pub(super) fn action(&self) -> &dyn Action {
        match self {
            Self::Webhook(route) => route,
            Self::Notify(route) => route,
            Self::Command(route) => route,
            Self::Archive(route) => route,
        }
    }
}

pub(super) trait Action {
    /// Refuses what could never run. `enabled` is the subscription's.
    fn check(&self, _enabled: bool) -> Result<(), InvalidField> {
        Ok(())
    }

    /// What would make it fail today, but can be put right without editing it.
    fn warning(&self, _context: &RouteContext) -> Option<String> {
        None
    }

    /// The address that a rate limit applies to. All routes that share it are held together.
    fn receiver(&self, _context: &RouteContext) -> Option<String> {
        None
    }

    /// Blocks until it has succeeded or failed.
    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report;
}

/// Keeps text from being read as markup by Slack or by a notification server.
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
