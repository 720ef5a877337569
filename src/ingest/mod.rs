//! Validate, then store: the only way an event gets in.
//!
//! Items pass through a pipeline. Several threads validate and compress them, and one commits
//! them in the order submitted, many to a transaction. It stops at its first failure, so whatever
//! is durable has everything submitted before it durable too: a checkpoint is just another item.

mod memory;
mod prepare;
mod writer;

use std::num::NonZero;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::Shutdown;
use crate::event::{NewEvent, Timestamp};
use crate::schema::Registry;
use crate::store::{Inserted, Store, StoreError};
use memory::{Remembered, Uncommitted};
pub use memory::{forget_source, recall};
use prepare::Prepared;

/// How far a source may run ahead of the disk, which bounds a catch-up's memory.
const ITEMS_IN_FLIGHT: usize = 256;
const MOST_VALIDATING_THREADS: usize = 4;

/// An item's events, oldest first, and what is remembered of it. They commit together.
#[derive(Default)]
pub struct Item {
    scope: String,
    events: Vec<NewEvent>,
    memory: Vec<Remembered>,
}

impl Item {
    /// `scope` is the project's key or the repository's name, as configured.
    pub fn new(scope: impl Into<String>, events: Vec<NewEvent>) -> Self {
        Self {
            scope: scope.into(),
            events,
            memory: Vec::new(),
        }
    }

    pub fn remember(
        mut self,
        key: impl Into<String>,
        value: &impl Serialize,
    ) -> Result<Self, IngestError> {
        let json = serde_json::value::to_raw_value(value).map_err(StoreError::from)?;
        self.memory.push((key.into(), Some(json)));
        Ok(self)
    }

    pub fn forget(mut self, key: impl Into<String>) -> Self {
        self.memory.push((key.into(), None));
        self
    }

    pub fn scope(&self) -> &str {
        &self.scope
    }
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum IngestError {
    #[error("The events could not be stored: {0}")]
    Store(Arc<StoreError>),
    #[error("The poll was stopped before it ended; the next one takes up the rest.")]
    Cancelled,
    #[error("Axiom failed while storing events. Please report this, with the log.")]
    Crashed,
}

impl From<StoreError> for IngestError {
    fn from(error: StoreError) -> Self {
        Self::Store(Arc::new(error))
    }
}

impl From<std::io::Error> for IngestError {
    fn from(error: std::io::Error) -> Self {
        StoreError::Other(format!("cannot start a thread: {error}")).into()
    }
}

/// Where one source's events go.
pub struct Destination {
    pub store: Store,
    pub registry: Arc<Registry>,
    pub source_id: String,
    pub source_type: &'static str,
    /// Once it is requested, nothing more is committed.
    pub cancel: Shutdown,
}

/// The pipeline of one poll. Its threads start when first needed, and end when it is dropped.
pub struct Ingest {
    shared: Arc<Shared>,
    lanes: Mutex<Lanes>,
}

struct Shared {
    destination: Destination,
    inserted: Mutex<Inserted>,
    failure: Mutex<Option<IngestError>>,
    uncommitted: Uncommitted,
}

#[derive(Default)]
struct Lanes {
    to_validators: Option<Sender<Job>>,
    to_writer: Option<Sender<Step>>,
    threads: Vec<JoinHandle<()>>,
    items: u64,
}

struct Job {
    scope: String,
    events: Vec<NewEvent>,
    history_before: Timestamp,
    done: Sender<Prepared>,
}

enum Step {
    Item {
        number: u64,
        events: Option<Receiver<Prepared>>,
        memory: Vec<Remembered>,
    },
    /// Commit now, and say so.
    Flush(Sender<()>),
}

impl Ingest {
    pub fn new(destination: Destination) -> Self {
        let shared = Shared {
            destination,
            inserted: Mutex::default(),
            failure: Mutex::default(),
            uncommitted: Uncommitted::default(),
        };
        Self {
            shared: Arc::new(shared),
            lanes: Mutex::default(),
        }
    }

    /// Queues an item, waiting if the pipeline is full. Events stored before are dropped; those
    /// dated before `history_before` are marked as history.
    pub fn submit(&self, item: Item, history_before: Timestamp) -> Result<(), IngestError> {
        if self.shared.destination.cancel.is_requested() {
            return Err(IngestError::Cancelled);
        }
        if let Some(failure) = self.shared.failure.lock().clone() {
            return Err(failure);
        }
        let Item {
            scope,
            events,
            memory,
        } = item;
        let mut lanes = self.lanes.lock();
        lanes.items += 1;
        let number = lanes.items;
        self.shared.uncommitted.add(number, &memory);
        let events = if events.is_empty() {
            None
        } else {
            let (done, prepared) = bounded(1);
            let job = Job {
                scope,
                events,
                history_before,
                done,
            };
            lanes
                .validators(&self.shared)?
                .send(job)
                .map_err(|_| self.failure())?;
            Some(prepared)
        };
        let step = Step::Item {
            number,
            events,
            memory,
        };
        lanes
            .writer(&self.shared)?
            .send(step)
            .map_err(|_| self.failure())
    }

    /// Waits until all that was submitted is durable.
    pub fn flush(&self) -> Result<(), IngestError> {
        let Some(to_writer) = self.lanes.lock().to_writer.clone() else {
            return Ok(());
        };
        let (done, committed) = bounded(1);
        to_writer
            .send(Step::Flush(done))
            .map_err(|_| self.failure())?;
        committed.recv().map_err(|_| self.failure())
    }

    /// The events that are durable so far.
    pub fn inserted(&self) -> Inserted {
        *self.shared.inserted.lock()
    }

    /// What was last remembered under `key`, by this poll or an earlier one.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, IngestError> {
        let to = &self.shared.destination;
        Ok((self.shared.uncommitted).recall(&to.store, &to.source_id, key)?)
    }

    /// Up to `limit` remembered keys that start with `prefix` and follow `after`, with their values.
    pub fn recall_many<T: Serialize + DeserializeOwned>(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, T)>, IngestError> {
        if self.shared.uncommitted.has_prefix(prefix) {
            self.flush()?;
        }
        let to = &self.shared.destination;
        Ok(memory::list(
            &to.store,
            &to.source_id,
            prefix,
            after,
            limit,
        )?)
    }

    fn failure(&self) -> IngestError {
        self.shared
            .failure
            .lock()
            .clone()
            .unwrap_or(IngestError::Crashed)
    }
}

impl Drop for Ingest {
    fn drop(&mut self) {
        let Lanes {
            threads,
            to_validators,
            to_writer,
            ..
        } = std::mem::take(self.lanes.get_mut());
        drop((to_validators, to_writer));
        for thread in threads {
            // A panic has been reported already, as `Crashed`.
            drop(thread.join());
        }
    }
}

impl Lanes {
    fn validators(&mut self, shared: &Arc<Shared>) -> std::io::Result<&Sender<Job>> {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = threads.min(MOST_VALIDATING_THREADS);
        open_lane(
            &mut self.to_validators,
            &mut self.threads,
            ("validate", threads),
            shared,
            prepare::run,
        )
    }

    fn writer(&mut self, shared: &Arc<Shared>) -> std::io::Result<&Sender<Step>> {
        open_lane(
            &mut self.to_writer,
            &mut self.threads,
            ("commit", 1),
            shared,
            writer::run,
        )
    }
}

fn open_lane<'a, T: Send + 'static>(
    lane: &'a mut Option<Sender<T>>,
    threads: &mut Vec<JoinHandle<()>>,
    (name, count): (&str, usize),
    shared: &Arc<Shared>,
    run: fn(&Shared, &Receiver<T>),
) -> std::io::Result<&'a Sender<T>> {
    if let Some(sender) = lane {
        return Ok(sender);
    }
    let (sender, receiver) = bounded(ITEMS_IN_FLIGHT);
    for _ in 0..count {
        let (shared, receiver) = (Arc::clone(shared), receiver.clone());
        let thread = thread::Builder::new().name(name.to_owned());
        threads.push(thread.spawn(move || run(&shared, &receiver))?);
    }
    Ok(lane.insert(sender))
}
