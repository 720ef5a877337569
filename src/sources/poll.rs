//! What a connector is handed for one poll. It may be shared between threads.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::RECORDS;
use super::runner::Slot;
use super::{Access, Item, PollError, Progress, SourceRecord};
use crate::event::Timestamp;
use crate::ingest::Ingest;
use crate::store::{SourceFacts, Store, StoreError};

/// A poll log keeps this many warnings, and as many problems.
const MOST_NOTES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Interval,
    Request { sweep: bool },
}

pub struct Poll {
    pub access: Access,
    pub trigger: Trigger,
    pub(super) store: Store,
    pub(super) ingest: Ingest,
    pub(super) slot: Arc<Slot>,
    pub(super) as_begun: SourceRecord,
    pub(super) facts: SourceFacts,
    pub(super) as_corrected: OnceLock<SourceRecord>,
    pub(super) warnings: Mutex<Notes>,
    pub(super) problems: Mutex<Notes>,
}

impl Poll {
    /// The source with its cut-offs corrected by the server's clock, so ask after the first reply.
    pub fn record(&self) -> Result<&SourceRecord, PollError> {
        if let Some(corrected) = self.as_corrected.get() {
            return Ok(corrected);
        }
        let Some(skew_millis) = self.access.server_clock.skew_millis() else {
            return Ok(&self.as_begun);
        };
        let mut corrected = self.as_begun.clone();
        corrected.correct_clock(skew_millis);
        let has_drifted = (skew_millis - self.facts.clock_skew_millis).abs() > 5_000;
        if corrected != self.as_begun || has_drifted {
            self.save_correction(skew_millis)?;
        }
        Ok(self.as_corrected.get_or_init(|| corrected))
    }

    /// As [`Self::record`], with any edit that was made since the poll began.
    pub fn latest_record(&self) -> Result<SourceRecord, PollError> {
        let stored = RECORDS.get(&self.store.read()?, &self.access.source.id)?;
        let mut record = stored.ok_or(PollError::CANCELLED)?;
        record.correct_clock(self.access.server_clock.skew_millis().unwrap_or(0));
        Ok(record)
    }

    /// Events of this project or repository from then on are wanted, and no earlier ones.
    /// It moves earlier when `ingestFrom` does. Ask after the first reply.
    pub fn start_of(&self, scope: &str) -> Result<Timestamp, PollError> {
        let purged_before = self.facts.purged_before.unwrap_or(Timestamp::MIN);
        Ok(self.record()?.start_of(scope).max(purged_before))
    }

    /// Queues an item's events and memory. Items become durable in the order submitted, so a
    /// checkpoint submitted after the items that it covers can never get ahead of them.
    pub fn submit(&self, item: Item) -> Result<(), PollError> {
        let added_on = self.record()?.added_on(item.scope());
        Ok(self.ingest.submit(item, added_on)?)
    }

    /// Submits an item that has no events.
    pub fn remember(
        &self,
        key: impl Into<String>,
        value: &impl Serialize,
    ) -> Result<(), PollError> {
        self.submit(Item::default().remember(key, value)?)
    }

    /// What was last remembered under `key`, in this poll or an earlier one.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, PollError> {
        Ok(self.ingest.recall(key)?)
    }

    /// Up to `limit` keys that start with `prefix` and follow `after`, in order, with their values.
    pub fn recall_many<T: Serialize + DeserializeOwned>(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, T)>, PollError> {
        Ok(self.ingest.recall_many(prefix, after, limit)?)
    }

    /// Whether that event is durable. One that is only submitted is not yet.
    pub fn is_stored(&self, source_event_id: &str) -> Result<bool, PollError> {
        Ok(self
            .store
            .read()?
            .has_event(&self.access.source.id, source_event_id)?)
    }

    /// Records who the token is, for `me` in filters. Call it before submitting events.
    pub fn set_login(&self, login: Option<&str>) -> Result<(), PollError> {
        if self.facts.login.as_deref() != login {
            self.store.write(|transaction| {
                let login = login.map(str::to_owned);
                SourceFacts::change(transaction, &self.access.source.id, |it| it.login = login)
            })?;
        }
        Ok(())
    }

    pub fn progress(&self, message: impl Into<String>, done: u64, total: Option<u64>) {
        let events_ingested = self.ingest.inserted().events;
        *self.slot.progress.lock() = Some(Progress {
            message: message.into(),
            done,
            total,
            events_ingested,
        });
    }

    /// Notes something in the poll log. The poll can still succeed.
    pub fn warn(&self, message: impl Into<String>) {
        self.warnings.lock().add(message.into());
    }

    /// Makes the poll a failed one, while it goes on with the rest and keeps its interval.
    pub fn problem(&self, message: impl Into<String>) {
        self.problems.lock().add(message.into());
    }

    /// Retention goes by this machine's clock, so one that was days ahead shuts out what is new.
    pub(super) fn check_retention_mark(&self) {
        let server_time = self.access.server_clock.first_seen();
        if let Some((mark, now)) = self.facts.purged_before.zip(server_time)
            && mark > now
        {
            self.problem(format!(
                "Retention refuses this source's events until {mark}, because this computer's \
                 clock is or was ahead. Correct the clock, then add the source under a new id."
            ));
        }
    }

    fn save_correction(&self, skew_millis: i64) -> Result<(), StoreError> {
        let id = &self.access.source.id;
        self.store.write(|transaction| {
            // Read again, since the source may have been edited or deleted meanwhile.
            let Some(mut record) = RECORDS.get(transaction, id)? else {
                return Ok(());
            };
            record.correct_clock(skew_millis);
            RECORDS.put(transaction, id, &record)?;
            SourceFacts::change(transaction, id, |it| it.clock_skew_millis = skew_millis)
        })
    }
}

#[derive(Default)]
pub(super) struct Notes {
    kept: Vec<String>,
    left_out: usize,
}

impl Notes {
    fn add(&mut self, note: String) {
        if self.kept.contains(&note) {
            return;
        }
        if self.kept.len() < MOST_NOTES {
            self.kept.push(note);
        } else {
            self.left_out += 1;
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        let Self { mut kept, left_out } = std::mem::take(self);
        kept.extend((left_out > 0).then(|| format!("…and {left_out} more.")));
        kept
    }
}
