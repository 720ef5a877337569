//! The one place that asks this machine for the time of day.

use std::time::SystemTime;

use crate::base::Timestamp;

pub fn now() -> Timestamp {
    SystemTime::now().into()
}
