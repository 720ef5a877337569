//! One entry of the ledger, and how an attempt changes it. Nothing here does I/O or reads a clock.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::routes::{Failure, FailureKind, RouteAnswer};
use super::schedule::{OFFLINE_WAIT, retry_wait};
use crate::event::Timestamp;

const MAX_OUTCOMES: usize = 50;

/// What has become of one matched event in one subscription.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub id: u64,
    pub seq: u64,
    pub subscription_id: u64,
    /// A hash of the event's `ref`. Entries that share it are delivered in order.
    pub ref_hash: u64,
    /// Drawn anew, from a rising count, each time that the entry opens.
    pub ticket: u64,
    pub status: DeliveryStatus,
    /// A person asked for the next attempt, so it is made first, and even while disabled.
    pub is_asked_for: bool,
    pub error_message: Option<String>,
    pub attempt_count: u32,
    pub last_attempt_at: Option<Timestamp>,
    pub next_attempt_at: Option<Timestamp>,
    pub done_routes: Vec<String>,
    pub outcomes: Vec<RouteOutcome>,
}

/// `failed` will be tried again; `exhausted` and `filter_error` wait for a person.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryStatus {
    // The numbers are part of the store's keys.
    #[default]
    Pending = 0,
    Completed = 1,
    Failed = 2,
    Exhausted = 3,
    FilterError = 4,
}

/// One run of one route.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RouteOutcome {
    /// The attempt that it was part of, from 1.
    pub attempt: u32,
    pub route_id: String,
    pub route_type: String,
    pub delivery_id: String,
    pub status: OutcomeStatus,
    pub started_at: Timestamp,
    pub duration_ms: u64,
    #[schema(required)]
    pub error_message: Option<String>,
    #[schema(required)]
    pub answer: Option<RouteAnswer>,
}

/// An `offline` run used up no attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeStatus {
    Completed,
    Failed,
    Offline,
}

impl DeliveryStatus {
    pub const ALL: [Self; 5] = [
        Self::Pending,
        Self::Completed,
        Self::Failed,
        Self::Exhausted,
        Self::FilterError,
    ];
    pub const OPEN: [Self; 2] = [Self::Pending, Self::Failed];
    pub const NEEDING_ATTENTION: [Self; 3] = [Self::Failed, Self::Exhausted, Self::FilterError];

    /// Whether it will be attempted without anyone asking.
    pub fn is_open(self) -> bool {
        Self::OPEN.contains(&self)
    }

    pub fn needs_attention(self) -> bool {
        Self::NEEDING_ATTENTION.contains(&self)
    }
}

impl Entry {
    pub fn is_done(&self, route_id: &str) -> bool {
        self.done_routes.iter().any(|it| it == route_id)
    }

    /// When it last found the computer offline, if that is the last that happened to it.
    fn offline_at(&self) -> Option<Timestamp> {
        let last = self.outcomes.last()?;
        (last.status == OutcomeStatus::Offline).then_some(last.started_at)
    }

    /// A misspelt host looks like a missing network. It is told apart by the sources: if one was
    /// reached between two such failures, the computer is online, and the attempt counts.
    pub fn doubt_offline(&self, failure: Failure, last_online_at: Option<Timestamp>) -> Failure {
        let was_online = self
            .offline_at()
            .is_some_and(|it| last_online_at > Some(it));
        if failure.kind == FailureKind::Offline && was_online {
            return Failure::passing(
                "Cannot find the receiver although this computer is online; check the host name",
            );
        }
        failure
    }

    pub fn note(&mut self, outcome: RouteOutcome) {
        // A week offline is one line, not twenty thousand.
        if self.offline_at().is_some() && outcome.status == OutcomeStatus::Offline {
            self.outcomes.pop();
        }
        if outcome.status == OutcomeStatus::Completed {
            self.done_routes.push(outcome.route_id.clone());
        }
        self.outcomes.push(outcome);
        let excess = self.outcomes.len().saturating_sub(MAX_OUTCOMES);
        self.outcomes.drain(..excess);
    }

    /// Ends an attempt in which every route is done, or one met `failure`.
    pub fn end_attempt(&mut self, failure: Option<&Failure>, now: Timestamp, jitter: f64) {
        let kind = failure.map(|it| it.kind);
        let is_free = matches!(kind, Some(FailureKind::Offline | FailureKind::Interrupted));
        self.attempt_count += u32::from(!is_free);
        let wait = match kind {
            None | Some(FailureKind::Final) => None,
            Some(FailureKind::Offline | FailureKind::Interrupted) => Some(OFFLINE_WAIT),
            Some(FailureKind::Passing { retry_after }) => {
                retry_wait(self.attempt_count, jitter, retry_after)
            }
        };
        self.status = match (failure, wait) {
            (None, _) => DeliveryStatus::Completed,
            (Some(_), Some(_)) => DeliveryStatus::Failed,
            (Some(_), None) => DeliveryStatus::Exhausted,
        };
        self.is_asked_for = false;
        self.error_message = failure.map(|it| it.message.clone());
        self.last_attempt_at = Some(now);
        self.next_attempt_at = wait.map(|wait| now + wait);
    }

    pub fn fail_filter(&mut self, message: String, now: Timestamp) {
        self.status = DeliveryStatus::FilterError;
        self.error_message = Some(message);
        self.last_attempt_at = Some(now);
    }

    pub fn ask_for_attempt(&mut self) {
        self.status = DeliveryStatus::Pending;
        self.is_asked_for = true;
        self.next_attempt_at = None;
    }
}
