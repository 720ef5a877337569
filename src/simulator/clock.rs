//! A simulated service's own time of day.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::clock;
use crate::event::Timestamp;

/// A settable clock. Its clones share one time. The default runs with this machine's clock.
#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Setting>>);

#[derive(Default)]
struct Setting {
    stopped_at: Option<Timestamp>,
    millis_ahead: i64,
}

impl Clock {
    /// A clock that moves only when told to.
    pub fn stopped_at(time: Timestamp) -> Self {
        let clock = Self::default();
        clock.0.lock().stopped_at = Some(time);
        clock
    }

    pub fn now(&self) -> Timestamp {
        let setting = self.0.lock();
        Timestamp::from_millis(setting.base().as_millis() + setting.millis_ahead)
    }

    /// Jumps to `time`. A running clock runs on from there.
    pub fn set(&self, time: Timestamp) {
        let mut setting = self.0.lock();
        setting.millis_ahead = time.as_millis() - setting.base().as_millis();
    }

    pub fn advance(&self, by: Duration) {
        self.set(self.now() + by);
    }
}

impl Setting {
    fn base(&self) -> Timestamp {
        self.stopped_at.unwrap_or_else(clock::now)
    }
}
