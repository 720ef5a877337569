//! A service's clock, as its `Date` headers show it.

use parking_lot::Mutex;

use crate::clock;
use crate::event::Timestamp;

/// A smaller difference is as likely to be the network's delay as a wrong clock.
const TOLERATED_SKEW_MILLIS: i64 = 60_000;

#[derive(Default)]
pub struct ServerClock(Mutex<Option<Sightings>>);

#[derive(Clone, Copy)]
struct Sightings {
    first: Timestamp,
    first_skew_millis: i64,
    latest: Timestamp,
}

impl ServerClock {
    pub(super) fn observe(&self, date: Option<Timestamp>) {
        let Some(date) = date else { return };
        let mut sightings = self.0.lock();
        let first = Sightings {
            first: date,
            first_skew_millis: date.as_millis() - clock::now().as_millis(),
            latest: date,
        };
        sightings.get_or_insert(first).latest = date;
    }

    /// Never ahead of the server, so that a checkpoint taken from it skips nothing.
    pub fn now(&self) -> Timestamp {
        self.0.lock().map_or_else(clock::now, |it| it.latest)
    }

    pub fn first_seen(&self) -> Option<Timestamp> {
        self.0.lock().map(|it| it.first)
    }

    /// How far the server is ahead of this machine: 0 unless over a minute, `None` until seen.
    pub fn skew_millis(&self) -> Option<i64> {
        let skew = self.0.lock().map(|it| it.first_skew_millis)?;
        Some(if skew.abs() > TOLERATED_SKEW_MILLIS {
            skew
        } else {
            0
        })
    }
}
