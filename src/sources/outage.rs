//! When a failing source is worth a notice. Nothing here does I/O or reads a clock.
//!
//! Time counts only between two failed polls that both found the computer online, and for no
//! longer than was planned between them. So neither sleep nor a jump of the clock adds to it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Source;
use crate::event::{Notice, Payload, SourceFailingPayload, SourceRecoveredPayload, Timestamp};

const PATIENCE: Duration = Duration::from_mins(10);

/// The failed polls since the last that succeeded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outage {
    /// Goes into the ids of its notices. No clock can give two outages the same.
    id: Uuid,
    since: Timestamp,
    failed_for: Duration,
    /// Whether the last poll found the computer online.
    was_online: bool,
    is_reported: bool,
}

pub struct FailedPoll<'a> {
    pub began_at: Timestamp,
    pub error: &'a str,
    pub is_token_rejected: bool,
    pub is_online: bool,
    /// Since the poll before, but no longer than was planned.
    pub time_passed: Duration,
}

impl Outage {
    /// Takes in a poll, which succeeded unless it is given, and says what to tell the user.
    pub fn follow(
        outage: &mut Option<Self>,
        source: &Source,
        failed: Option<FailedPoll<'_>>,
    ) -> Option<Notice> {
        let Some(poll) = failed else {
            let ended = outage.take().filter(|it| it.is_reported)?;
            let payload = Payload::SourceRecovered(SourceRecoveredPayload {
                source_id: source.id.clone(),
                source_name: source.name.clone(),
                failing_since: ended.since,
            });
            return Some(ended.notice(source, payload));
        };
        if outage.is_none() && !poll.is_online {
            return None;
        }
        let outage = outage.get_or_insert_with(|| Self::beginning(poll.began_at));
        if outage.was_online && poll.is_online {
            outage.failed_for += poll.time_passed;
        }
        outage.was_online = poll.is_online;
        if outage.is_reported || !(poll.is_token_rejected || outage.failed_for >= PATIENCE) {
            return None;
        }
        outage.is_reported = true;
        let payload = Payload::SourceFailing(SourceFailingPayload {
            source_id: source.id.clone(),
            source_name: source.name.clone(),
            failing_since: outage.since,
            error: poll.error.to_owned(),
            token_rejected: poll.is_token_rejected,
        });
        Some(outage.notice(source, payload))
    }

    /// How much longer it must last to be reported, if that is what it waits for.
    pub fn patience_left(&self) -> Option<Duration> {
        (self.was_online && !self.is_reported).then(|| PATIENCE.saturating_sub(self.failed_for))
    }

    fn beginning(since: Timestamp) -> Self {
        Self {
            id: Uuid::new_v4(),
            since,
            failed_for: Duration::ZERO,
            was_online: false,
            is_reported: false,
        }
    }

    fn notice(&self, source: &Source, payload: Payload) -> Notice {
        Notice {
            id: format!("{}:{}", payload.type_name(), self.id),
            subject_url: format!("urn:axiom:source:{}", source.id),
            payload,
        }
    }
}
