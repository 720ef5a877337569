//! The signal that tells every thread and task to finish.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use tokio_util::sync::CancellationToken;

/// Clones share one signal.
#[derive(Clone, Default)]
pub struct Shutdown {
    tasks: CancellationToken,
    threads: Arc<(Mutex<bool>, Condvar)>,
}

impl Shutdown {
    pub fn request(&self) {
        let (requested, changed) = &*self.threads;
        self.tasks.cancel();
        *requested.lock() = true;
        changed.notify_all();
    }

    pub fn is_requested(&self) -> bool {
        self.tasks.is_cancelled()
    }

    pub async fn requested(&self) {
        self.tasks.cancelled().await;
    }

    /// Blocks this thread. True if it slept the whole time, false if a shutdown cut it short.
    pub fn sleep(&self, duration: Duration) -> bool {
        let (requested, changed) = &*self.threads;
        let mut requested = requested.lock();
        changed.wait_while_for(&mut requested, |requested| !*requested, duration);
        !*requested
    }
}
