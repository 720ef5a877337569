//! What the requests to a source's service have shown, besides what they asked for.

use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use crate::event::Timestamp;

#[derive(Default)]
pub(super) struct Observations {
    /// The last request failed as it would on a computer without a network.
    pub may_be_offline: AtomicBool,
    pub token_expires_on: Mutex<Option<Timestamp>>,
}
