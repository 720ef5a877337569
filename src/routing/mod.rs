//! Subscriptions, the ledger of their deliveries, and the routes that deliver.
//!
//! One thread, the coordinator, matches events in order of arrival and writes an entry for each
//! match. A subscription with an entry due gets a courier thread, which ends when none is left.

mod changes;
mod coordinator;
mod courier;
mod engine;
mod entry;
mod envelope;
mod matcher;
mod members;
mod recipes;
mod replay_count;
mod retry;
mod routes;
mod rules;
mod schedule;
mod sentence;
mod start;
mod subscription;
mod trial;

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

pub use changes::create_in;
pub use entry::{DeliveryStatus, Entry, OutcomeStatus, RouteOutcome};
pub use envelope::Envelope;
pub use members::refuse_misspelt;
pub use recipes::{Recipe, recipes};
pub use replay_count::count_replay;
pub use retry::Retried;
pub use routes::{
    Failure, FailureKind, Route, RouteAnswer, RouteKind, RouteRequest, connection_failure,
};
pub use schedule::{MAX_ATTEMPTS, retry_wait};
pub use sentence::sentence;
pub use start::Start;
pub use subscription::{CheckedDraft, InvalidSubscription, Subscription, SubscriptionDraft};
pub use trial::RouteTrial;

use crate::app::{DataDir, Secrets, Shutdown};
use crate::store::{Store, StoreError, routing as db};
use engine::Engine;
use routes::Outside;

/// Every method blocks.
pub struct Routing {
    engine: Arc<Engine>,
    coordinator: Mutex<Option<JoinHandle<()>>>,
}

impl Routing {
    /// Nothing is matched or delivered until [`Self::start`].
    pub fn open(
        store: Store,
        secrets: Arc<Secrets>,
        data_dir: DataDir,
        shutdown: Shutdown,
    ) -> Result<Self, StoreError> {
        let engine = Engine::new(store, Outside::new(secrets, data_dir, shutdown))?;
        Ok(Self {
            engine: Arc::new(engine),
            coordinator: Mutex::new(None),
        })
    }

    pub fn start(&self) -> io::Result<()> {
        let engine = Arc::clone(&self.engine);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        let thread = thread::Builder::new().name("routing".into());
        *self.coordinator.lock() = Some(thread.spawn(move || coordinator::run(&engine, &runtime))?);
        Ok(())
    }

    /// Requests the shutdown and ends running commands. A delivery that hangs is left behind,
    /// and made again after the next start.
    pub fn stop(&self) {
        self.engine.outside.shutdown.request();
        if let Some(coordinator) = self.coordinator.lock().take() {
            coordinator.join().ok();
        }
    }

    /// Call it after committing what [`create_in`] wrote.
    pub fn wake(&self) {
        self.engine.wake.notify_one();
    }

    /// Matches every stored event, so that retention sees all open deliveries.
    pub fn catch_up(&self) -> Result<(), StoreError> {
        let last_seq = self.engine.store.read()?.last_seq()?;
        loop {
            if self.engine.is_stopping() {
                return Err(StoreError::Closed);
            }
            let mut matcher = self.engine.matcher.lock();
            matcher.match_arrivals(&self.engine)?;
            if matcher.matched_through() >= last_seq {
                break;
            }
        }
        self.wake();
        Ok(())
    }

    /// How many deliveries have used up their attempts and wait for a person.
    pub fn exhausted_count(&self) -> Result<u64, StoreError> {
        let snapshot = self.engine.store.read()?;
        let exhausted = |it: &Subscription| Ok(db::tally(&snapshot, it.id)?.counts.exhausted);
        db::subscriptions(&snapshot)?.iter().map(exhausted).sum()
    }

    /// What would keep its routes from succeeding today.
    pub fn route_warnings(&self, subscription: &Subscription) -> Vec<String> {
        let warning = |(index, route): (usize, &Route)| {
            let warning = route.kind.action().warning(&self.engine.outside)?;
            Some(format!("routing[{index}]: {warning}"))
        };
        subscription
            .routing
            .iter()
            .enumerate()
            .filter_map(warning)
            .collect()
    }
}
