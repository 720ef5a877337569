//! What a source hands over, and what it is told of it.

use crossbeam_channel::Receiver;
use serde::Serialize;

use super::IngestError;
use super::cursors::CursorChange;
use super::prepare::Prepared;
use crate::event::NewEvent;
use crate::store::StoreError;

/// An item's events, oldest first, and its cursors. They commit together.
///
/// Every event repeats its item's text, so all of a long history may not fit in memory. Add such
/// events one at a time with [`Ingest::push`](super::Ingest::push), which is `Poll::push` to a
/// source: the batch then holds them compressed.
#[derive(Default)]
pub struct Batch {
    pub(super) scope: String,
    /// The earlier events, which have gone to be validated and compressed.
    pub(super) parts: Vec<Receiver<Prepared>>,
    pub(super) events: Vec<NewEvent>,
    /// Roughly the bytes of `events`, and of `parts` before they were compressed.
    pub(super) events_weight: usize,
    pub(super) parts_weight: usize,
    pub(super) cursors: Vec<CursorChange>,
}

impl Batch {
    /// `scope` is the project's key or the repository's name, as configured.
    pub fn new(scope: impl Into<String>, events: Vec<NewEvent>) -> Self {
        Self {
            scope: scope.into(),
            events_weight: events.iter().map(weight).sum(),
            events,
            ..Self::default()
        }
    }

    pub fn remember(
        mut self,
        key: impl Into<String>,
        value: &impl Serialize,
    ) -> Result<Self, IngestError> {
        let json = serde_json::value::to_raw_value(value).map_err(StoreError::from)?;
        self.cursors.push((key.into(), Some(json)));
        Ok(self)
    }

    pub fn forget(mut self, key: impl Into<String>) -> Self {
        self.cursors.push((key.into(), None));
        self
    }

    pub fn scope(&self) -> &str {
        &self.scope
    }
}

/// Roughly the bytes of an event. Its comment or change is guessed to be as long as its item's body.
pub(super) fn weight(event: &NewEvent) -> usize {
    let body = event.payload.item().and_then(|it| it.body.as_ref());
    2_048 + 2 * body.map_or(0, String::len)
}

/// What became of one event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Stored,
    /// It was stored before.
    Repeat,
    /// It failed validation, and is stored with its errors.
    Invalid,
}

/// How many events were new, and how many of those were invalid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Inserted {
    pub events: u64,
    pub invalid: u64,
}

impl Inserted {
    pub(super) fn count(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes {
            self.events += u64::from(*outcome != Outcome::Repeat);
            self.invalid += u64::from(*outcome == Outcome::Invalid);
        }
    }
}
