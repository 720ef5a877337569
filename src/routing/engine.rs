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
    /// When the oldest commit was made that a crash would undo.
    pub unsynced_since: Mutex<Option<Instant>>,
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
            unsynced_since: Mutex::default(),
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
            *self.unsynced_since.lock() = None;
            work(tx)
        })
    }

    /// For what is done again after a crash. The coordinator makes it durable shortly.
    pub fn write_lazily<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.store.write_lazily(|tx| {
            self.unsynced_since.lock().get_or_insert_with(|| {
                self.wake.notify_one();
                Instant::now()
            });
            work(tx)
        })
    }
}
