//! What the coordinator, the couriers and the API's calls share.

use std::collections::HashSet;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;

use super::matcher::Matcher;
use super::routes::Outside;
use crate::store::{Store, StoreError, Transaction};

pub(super) struct Engine {
    pub store: Store,
    pub outside: Outside,
    pub matcher: Mutex<Matcher>,
    /// Makes the coordinator look for work.
    pub wake: Notify,
    /// The subscriptions that have a courier.
    pub busy: Mutex<HashSet<u64>>,
    pub courier_ended: Condvar,
    unsynced: Mutex<Option<Unsynced>>,
}

/// The oldest commit that a crash would undo.
#[derive(Clone, Copy)]
struct Unsynced {
    since: Instant,
    /// Events commit durably, so the arrival of a later one has saved this commit too.
    last_seq: u64,
}

impl Engine {
    pub fn new(store: Store, outside: Outside) -> Result<Self, StoreError> {
        Ok(Self {
            matcher: Mutex::new(Matcher::resume(&store.read()?)?),
            store,
            outside,
            wake: Notify::new(),
            busy: Mutex::default(),
            courier_ended: Condvar::new(),
            unsynced: Mutex::default(),
        })
    }

    pub fn is_stopping(&self) -> bool {
        self.outside.shutdown.is_requested()
    }

    /// Commits durably, and with it every lazy commit before.
    pub fn write<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.store.write(|tx| {
            *self.unsynced.lock() = None;
            work(tx)
        })
    }

    /// For what is done again after a crash. The coordinator makes it durable shortly.
    pub fn write_lazily<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.store.write_lazily(|tx| {
            let last_seq = tx.last_seq()?;
            if self.unsynced_since(last_seq).is_none() {
                let since = Instant::now();
                *self.unsynced.lock() = Some(Unsynced { since, last_seq });
                self.wake.notify_one();
            }
            work(tx)
        })
    }

    /// Since when a lazy commit has waited for the disk, now that events up to `last_seq` are stored.
    pub fn unsynced_since(&self, last_seq: u64) -> Option<Instant> {
        let unsynced = (*self.unsynced.lock())?;
        (unsynced.last_seq >= last_seq).then_some(unsynced.since)
    }
}
