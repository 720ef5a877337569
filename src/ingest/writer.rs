//! The pipeline's second half: committing items in order, many at a time.

use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::memory::{self, Remembered};
use super::{IngestError, Shared, Step};
use crate::store::EncodedItem;

/// A commit rewrites every index page that it touches, so large ones are much cheaper.
const BYTES_PER_COMMIT: usize = 4 << 20;
/// The longest that an item waits for company, when its source is slow.
const GATHER_FOR: Duration = Duration::from_millis(300);

pub(super) fn run(shared: &Shared, steps: &Receiver<Step>) {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| write_all(shared, steps)));
    if let Err(error) = outcome.unwrap_or(Err(IngestError::Crashed)) {
        *shared.failure.lock() = Some(error);
        // Dropping each step is how one who waits for it learns of the failure.
        steps.iter().for_each(drop);
    }
}

fn write_all(shared: &Shared, steps: &Receiver<Step>) -> Result<(), IngestError> {
    while let Ok(mut step) = steps.recv() {
        let deadline = Instant::now() + GATHER_FOR;
        let mut batch = Batch::default();
        let waiting = loop {
            match step {
                Step::Flush(waiting) => break Some(waiting),
                Step::Item {
                    number,
                    events,
                    memory,
                } => {
                    let events = events.map(|it| it.recv()).transpose();
                    let events = events.map_err(|_| IngestError::Crashed)?.transpose()?;
                    batch.add(number, events, memory);
                }
            }
            if batch.bytes >= BYTES_PER_COMMIT {
                break None;
            }
            match steps.recv_deadline(deadline) {
                Ok(next) => step = next,
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => break None,
            }
        };
        if let Err(error) = batch.commit(shared) {
            // Recorded while `waiting` is still held, so that it finds the cause.
            *shared.failure.lock() = Some(error.clone());
            return Err(error);
        }
        if let Some(waiting) = waiting {
            waiting.send(()).ok();
        }
    }
    Ok(())
}

#[derive(Default)]
struct Batch {
    items: Vec<EncodedItem>,
    memory: Vec<Remembered>,
    last_number: Option<u64>,
    bytes: usize,
}

impl Batch {
    fn add(&mut self, number: u64, events: Option<EncodedItem>, memory: Vec<Remembered>) {
        let remembered = memory
            .iter()
            .map(|(key, value)| key.len() + value.as_ref().map_or(0, |it| it.get().len()));
        self.bytes += events
            .iter()
            .map(EncodedItem::weight)
            .chain(remembered)
            .sum::<usize>();
        self.items.extend(events);
        self.memory.extend(memory);
        self.last_number = Some(number);
    }

    fn commit(self, shared: &Shared) -> Result<(), IngestError> {
        let Some(last_number) = self.last_number else {
            return Ok(());
        };
        let to = &shared.destination;
        let inserted = to.store.write(|transaction| {
            // Checked under the write lock, so nothing lands after a source is deleted.
            if to.cancel.is_requested() {
                return Err(IngestError::Cancelled);
            }
            memory::save(transaction, &to.source_id, &self.memory)?;
            Ok(transaction.insert_events(&to.source_id, &self.items)?)
        })?;
        shared.uncommitted.drop_through(last_number);
        let mut total = shared.inserted.lock();
        total.events += inserted.events;
        total.invalid += inserted.invalid;
        Ok(())
    }
}
