//! What a subscription can do with an event. A kind of route is one module that implements
//! [`Action`], and one variant of [`RouteKind`]. Routes know nothing of the ledger.

mod archive;
mod command;
mod notify;
mod redact;
mod report;
mod webhook;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use strum::VariantNames;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::sentence::{one_line, sentence};
use super::subscription::{InvalidSubscription, Subscription, null_as_default};
use crate::app::{DataDir, Secrets, Shutdown};
use crate::event::Event;

use archive::ArchiveRoute;
use command::CommandRoute;
use notify::NotifyRoute;
use webhook::WebhookRoute;

pub use report::{Failure, FailureKind, Report, RouteAnswer, RouteRequest};
pub use webhook::connection_failure;

const TOKEN_VARIABLES: [&str; 4] = ["JIRA_API_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "AXIOM_TOKEN"];

/// One thing that a subscription does with a matching event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Route {
    /// Given on saving. Send it back with an edited route, so that it stays the same route.
    #[serde(
        default,
        deserialize_with = "null_as_default",
        skip_serializing_if = "String::is_empty"
    )]
    pub id: String,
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
        fn members<T: DeserializeOwned, E: de::Error>(route: &Value) -> Result<T, E> {
            serde_path_to_error::deserialize(route).map_err(E::custom)
        }
        let route = Value::Object(Map::deserialize(deserializer)?);
        match route["type"].as_str() {
            Some("webhook") => members(&route).map(Self::Webhook),
            Some("notify") => members(&route).map(Self::Notify),
            Some("command") => members(&route).map(Self::Command),
            Some("archive") => members(&route).map(Self::Archive),
            _ => Err(de::Error::custom(format_args!(
                "type: must be one of {}",
                Self::VARIANTS.join(", ")
            ))),
        }
    }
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
    fn check(&self, _enabled: bool) -> Result<(), InvalidSubscription> {
        Ok(())
    }

    /// What would make it fail today, but can be put right without editing it.
    fn warning(&self, _outside: &Outside) -> Option<String> {
        None
    }

    /// Whether running it twice for one event does so little harm that, in a backlog, its
    /// success may be recorded without waiting for the disk.
    fn is_harmless_to_repeat(&self) -> bool {
        true
    }

    /// Blocks until it has succeeded or failed.
    fn run(&self, delivery: &Delivery<'_>, outside: &Outside) -> Report;
}

/// One event on its way to one subscription.
pub(super) struct Parcel<'a> {
    pub envelope: Envelope,
    subscription: &'a Subscription,
    event: &'a RawValue,
}

/// One event on its way down one route.
pub(super) struct Delivery<'a> {
    id: &'a str,
    route_id: &'a str,
    subscription: &'a Subscription,
    envelope: &'a Envelope,
    event: &'a RawValue,
    /// `None` in a test, which waits in no line.
    line: Option<&'a dyn Line>,
}

/// The deliveries that wait for the same route. Each draws a rising ticket when it joins.
pub(super) trait Line {
    fn own_ticket(&self) -> u64;

    fn last_ticket(&self) -> u64;

    /// How many wait with a ticket above `after` and up to `through`.
    fn count(&self, after: u64, through: u64) -> u64;
}

/// What routes use to reach beyond Axiom.
pub(super) struct Outside {
    pub secrets: Arc<Secrets>,
    pub data_dir: DataDir,
    pub shutdown: Shutdown,
    webhooks: webhook::Agents,
    bursts: notify::Bursts,
}

impl Outside {
    pub fn new(secrets: Arc<Secrets>, data_dir: DataDir, shutdown: Shutdown) -> Self {
        Self {
            secrets,
            data_dir,
            shutdown,
            webhooks: webhook::Agents::default(),
            bursts: notify::Bursts::default(),
        }
    }

    /// The values of the stored secrets and of the tokens in the environment.
    fn all_secrets(&self) -> Vec<String> {
        let stored = self.secrets.list().into_iter();
        let stored = stored.filter_map(|it| self.secrets.value(&it.name));
        let inherited = TOKEN_VARIABLES
            .iter()
            .filter_map(|it| std::env::var(it).ok());
        stored
            .chain(inherited)
            .filter(|it| !it.trim().is_empty())
            .collect()
    }
}

impl<'a> Parcel<'a> {
    pub fn open(subscription: &'a Subscription, event_json: &'a [u8]) -> Result<Self, Failure> {
        let unreadable = |error| {
            Failure::new(
                FailureKind::Final,
                format!("The event cannot be read: {error}"),
            )
        };
        Ok(Self {
            envelope: serde_json::from_slice(event_json).map_err(unreadable)?,
            subscription,
            event: serde_json::from_slice(event_json).map_err(unreadable)?,
        })
    }

    pub fn send(
        &self,
        route: &Route,
        id: &str,
        line: Option<&dyn Line>,
        outside: &Outside,
    ) -> Report {
        let delivery = Delivery {
            id,
            route_id: &route.id,
            subscription: self.subscription,
            envelope: &self.envelope,
            event: self.event,
            line,
        };
        catch_unwind(AssertUnwindSafe(|| {
            route.kind.action().run(&delivery, outside)
        }))
        .unwrap_or_else(|_| Failure::passing("The route hit a bug; the log has more").into())
    }
}

impl Delivery<'_> {
    fn sentence(&self) -> String {
        match serde_json::from_str::<Event>(self.event.get()) {
            Ok(event) => sentence(&event),
            Err(_) => {
                let (kind, subject) = (&self.envelope.event_type, &self.envelope.subject_url);
                one_line(&format!("{kind} at {subject}"), 300)
            }
        }
    }
}

/// Keeps text from being read as markup by Slack or by a notification server.
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
