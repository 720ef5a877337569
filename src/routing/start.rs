//! Which events a subscription's `processEventsFrom` lets through.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::event::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Start {
    /// A person wrote it, and it holds as written.
    Given(Timestamp),
    /// The moment of creation by this machine's clock, while events are dated by their source's.
    Creation(Timestamp),
}

impl Start {
    /// `skew_millis` is how far the event's source runs ahead of this machine.
    pub fn admits(self, dated: Timestamp, skew_millis: i64) -> bool {
        match self {
            Self::Given(start) => dated >= start,
            // GitHub drops the fraction, so its event may be from the very end of that second.
            Self::Creation(start) if dated.as_millis() % 1000 == 0 => {
                dated + Duration::from_millis(999) >= at_source(start, skew_millis)
            }
            Self::Creation(start) => dated >= at_source(start, skew_millis),
        }
    }

    /// Whether moving it earlier asks for that event.
    pub fn follows(self, dated: Timestamp, skew_millis: i64) -> bool {
        match self {
            Self::Given(start) => dated < start,
            Self::Creation(start) => dated < start.max(at_source(start, skew_millis)),
        }
    }
}

fn at_source(here: Timestamp, skew_millis: i64) -> Timestamp {
    Timestamp::from_millis(here.as_millis().saturating_add(skew_millis))
}
