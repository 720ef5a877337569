//! Placing a moment that this machine's clock named on a server's clock, when ours may have been
//! wrong at the time, or may be wrong now.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Timestamp;

/// A smaller difference is as likely to be the network's delay as a wrong clock.
const TOLERANCE: Duration = Duration::from_secs(60);
/// A `Date` header drops the fraction of its second, and takes a while to arrive.
const HEADER_LAG: Duration = Duration::from_secs(5);
const HOUR: Duration = Duration::from_hours(1);

/// One look at a server's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClockReading {
    pub server_time: Timestamp,
    /// How far the server was ahead of this machine; 0 unless over a minute.
    pub skew_millis: i64,
}

impl ClockReading {
    pub fn new(server_time: Timestamp, local_time: Timestamp) -> Self {
        let skew = server_time.as_millis() - local_time.as_millis();
        let is_wrong = u128::from(skew.unsigned_abs()) > TOLERANCE.as_millis();
        Self {
            server_time,
            skew_millis: if is_wrong { skew } else { 0 },
        }
    }

    /// The server's time when this machine's clock showed `local`, if neither has jumped since.
    pub fn at_server(self, local: Timestamp) -> Timestamp {
        Timestamp::from_millis(local.as_millis().saturating_add(self.skew_millis))
    }

    /// The server's time when this machine's clock showed `local`. That was before this reading,
    /// and after the reading `before`. In doubt it answers early, since a late start loses events.
    /// `None` if the clock was ahead, and nothing shows by how much.
    pub fn place(self, local: Timestamp, before: Option<Self>) -> Option<Timestamp> {
        let estimate = self.at_server(local);
        // A poll follows most edits at once, and then no jump has come between.
        if (self.server_time - TOLERANCE..=self.server_time + HEADER_LAG).contains(&estimate) {
            return Some(estimate);
        }
        // A server that was itself set back bounds nothing.
        let earliest = before.map(|it| it.server_time);
        let earliest = earliest.filter(|it| *it <= self.server_time);
        let possible =
            earliest.unwrap_or(Timestamp::MIN) - TOLERANCE..=self.server_time + TOLERANCE;
        let estimates = before
            .into_iter()
            .chain([self])
            .map(|it| it.at_server(local));
        estimates
            .filter(|it| possible.contains(it))
            .min()
            .or(earliest)
    }

    /// For a moment that cannot be placed: a clock is most often wrong by whole hours.
    pub fn guess(self, local: Timestamp) -> Timestamp {
        let estimate = self.at_server(local);
        let ahead = estimate.since(self.server_time + HEADER_LAG);
        estimate - Duration::from_hours(ahead.as_secs().div_ceil(HOUR.as_secs()))
    }
}
