//! The latest events that a source did not store, so that the user can see why.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::IntakeError;
use crate::event::{SourceId, Timestamp};
use crate::sources::Sources;
use crate::store::{Counter, Documents, Read, StoreError, Table, Transaction};

const KEPT: usize = 100;
const MAX_EVENT_BYTES: usize = 4_000;

/// By the source's id and a number that only rises.
const REFUSALS: Documents<Refusal> = Documents::new(Table::named("intake_refusals"));
const LAST_NUMBER: Counter = Counter::named("last_intake_refusal");

/// Something that was sent and not stored.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    /// Rises with each.
    pub id: u64,
    pub received_on: Timestamp,
    pub reason: RefusalReason,
    pub errors: Vec<String>,
    /// What was sent, which need not be JSON. After 4,000 bytes it ends in `…`.
    pub text: String,
}

/// `differing-repeat`: its id is that of a stored event with other content, which stays as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RefusalReason {
    Invalid,
    DifferingRepeat,
}

impl Refusal {
    pub fn new(reason: RefusalReason, text: &str, errors: Vec<String>, at: Timestamp) -> Self {
        Self {
            id: 0,
            received_on: at,
            reason,
            errors,
            text: excerpt(text),
        }
    }
}

impl Sources {
    /// Newest first.
    pub fn refusals(&self, id: &SourceId) -> Result<Vec<Refusal>, IntakeError> {
        self.intake_source(id)?;
        let rows = rows_of(&self.0.store.read()?, id)?;
        Ok(rows.into_iter().rev().map(|(_, it)| it).collect())
    }

    /// Adds them, and drops the oldest.
    pub(super) fn note_refusals(
        &self,
        id: &SourceId,
        mut refusals: Vec<Refusal>,
    ) -> Result<(), StoreError> {
        if refusals.is_empty() {
            return Ok(());
        }
        self.0.store.write(|transaction| {
            for mut refusal in refusals.drain(refusals.len().saturating_sub(KEPT)..) {
                refusal.id = LAST_NUMBER.next(transaction)?;
                REFUSALS.put(transaction, &format!("{id}/{:020}", refusal.id), &refusal)?;
            }
            let rows = rows_of(transaction, id)?;
            let mut surplus = rows.iter().rev().skip(KEPT);
            surplus.try_for_each(|(key, _)| REFUSALS.remove(transaction, key))
        })
    }
}

pub fn forget_refusals(transaction: &mut Transaction, id: &SourceId) -> Result<(), StoreError> {
    REFUSALS.remove_prefix(transaction, &format!("{id}/"))
}

pub fn excerpt(text: &str) -> String {
    match text.len() <= MAX_EVENT_BYTES {
        true => text.to_owned(),
        false => format!("{}…", &text[..text.floor_char_boundary(MAX_EVENT_BYTES)]),
    }
}

fn rows_of(reader: &impl Read, id: &SourceId) -> Result<Vec<(String, Refusal)>, StoreError> {
    REFUSALS.list(reader, &format!("{id}/"))
}
