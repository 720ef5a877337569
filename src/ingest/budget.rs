//! A bound on the bytes that wait in one lane of the pipeline.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

const MOST_BYTES: usize = 16 << 20;

#[derive(Clone, Default)]
pub(super) struct Budget(Arc<(Mutex<usize>, Condvar)>);

/// Gives its bytes back when dropped.
pub(super) struct Share {
    budget: Budget,
    bytes: usize,
}

impl Budget {
    /// Waits until there is room. What is larger than the whole budget goes alone.
    pub fn take(&self, bytes: usize) -> Share {
        let (taken, freed) = &*self.0;
        let mut taken = taken.lock();
        freed.wait_while(&mut taken, |it| *it > 0 && *it + bytes > MOST_BYTES);
        *taken += bytes;
        let budget = self.clone();
        Share { budget, bytes }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let (taken, freed) = &*self.budget.0;
        *taken.lock() -= self.bytes;
        freed.notify_all();
    }
}
