//! The record of each poll.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{SourceError, Sources};
use crate::base::clock;
use crate::event::{SourceId, Timestamp};
use crate::ingest::Inserted;
use crate::store::{Documents, StoreError, Table, Transaction};

const KEPT_FOR: Duration = Duration::from_hours(3 * 24);
const LOGS: Documents<PollLog> = Documents::new(Table::named("poll_logs"));

/// What one poll did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PollLog {
    /// Rises with each poll of the source.
    pub id: u64,
    pub event_source_id: SourceId,
    pub status: PollStatus,
    /// How many events were stored, or why the poll failed and what to do.
    pub message: String,
    /// Warnings and further problems, one a line.
    #[schema(required)]
    pub detail: Option<String>,
    pub events_ingested: u64,
    /// How many of those failed schema validation.
    #[serde(default)]
    pub events_invalid: u64,
    pub duration_ms: u64,
    pub created_on: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PollStatus {
    Success,
    Error,
}

impl Sources {
    /// The logs at those positions, counted from the newest, and how many there are.
    pub fn logs(
        &self,
        id: &SourceId,
        positions: Range<usize>,
    ) -> Result<(Vec<PollLog>, usize), SourceError> {
        self.get(id)?;
        let kept = key(id, clock::now() - KEPT_FOR, 0)..key(id, Timestamp::MAX, 0);
        Ok(LOGS.page_from_last(&self.0.store.read()?, &kept.start..&kept.end, positions)?)
    }
}

pub(super) fn summary(Inserted { events, invalid }: Inserted) -> String {
    match invalid {
        0 => format!("{events} events ingested"),
        _ => format!("{events} events ingested ({invalid} failed schema validation)"),
    }
}

/// Adds a log, and drops the source's old ones. So it does those from when the clock was ahead,
/// which would pass for the newest.
pub(super) fn append(transaction: &mut Transaction, log: &PollLog) -> Result<(), StoreError> {
    let source = &log.event_source_id;
    LOGS.remove_range(
        transaction,
        &prefix(source)..&key(source, log.created_on - KEPT_FOR, 0),
    )?;
    let ahead = key(source, log.created_on, log.id)..key(source, Timestamp::MAX, 0);
    LOGS.remove_range(transaction, &ahead.start..&ahead.end)?;
    LOGS.put(transaction, &key(source, log.created_on, log.id), log)
}

/// False, too, if the log of the last whole poll is gone.
pub(super) fn show_nothing_stored_since_a_whole_poll(
    transaction: &Transaction,
    source_id: &SourceId,
) -> Result<bool, StoreError> {
    let logs = LOGS.list(transaction, &prefix(source_id))?;
    let last_that_counts = (logs.into_iter().map(|(_, log)| log))
        .filter(|log| log.status == PollStatus::Success || log.events_ingested > 0)
        .max_by_key(|log| log.id);
    Ok(last_that_counts.is_some_and(|log| log.status == PollStatus::Success))
}

pub(super) fn forget(
    transaction: &mut Transaction,
    source_id: &SourceId,
) -> Result<(), StoreError> {
    LOGS.remove_prefix(transaction, &prefix(source_id))
}

fn prefix(source_id: &SourceId) -> String {
    format!("{source_id}/")
}

fn key(source_id: &SourceId, created_on: Timestamp, id: u64) -> String {
    format!(
        "{}{:015}/{id:012}",
        prefix(source_id),
        created_on.as_millis().max(0)
    )
}
