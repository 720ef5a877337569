//! A service's clock, as its `Date` headers show it.

use parking_lot::Mutex;

use crate::base::{ClockReading, clock};
use crate::event::Timestamp;

#[derive(Default)]
pub struct ServerClock(Mutex<Option<Sightings>>);

#[derive(Clone, Copy)]
struct Sightings {
    first: ClockReading,
    latest: Timestamp,
}

impl ServerClock {
    pub(super) fn observe(&self, date: Option<Timestamp>) {
        let Some(date) = date else { return };
        let mut sightings = self.0.lock();
        let first = Sightings {
            first: ClockReading::new(date, clock::now()),
            latest: date,
        };
        sightings.get_or_insert(first).latest = date;
    }

    /// Never ahead of the server, so that a checkpoint taken from it skips nothing.
    pub fn now(&self) -> Timestamp {
        self.0.lock().map_or_else(clock::now, |it| it.latest)
    }

    pub fn first_seen(&self) -> Option<Timestamp> {
        self.first_reading().map(|it| it.server_time)
    }

    pub fn first_reading(&self) -> Option<ClockReading> {
        self.0.lock().map(|it| it.first)
    }
}
