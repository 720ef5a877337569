//! The ledger. Every change goes through [`put_entry`] or [`remove_entry`], which keep its
//! indexes and tallies true.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::rows::{self, BY_STATUS, ENTRIES, Order, TALLIES};
use super::{queue, subscription_exists};
use crate::event::Timestamp;
use crate::routing::{DeliveryStatus, Entry};
use crate::store::tables::{BY_ARRIVAL, Counter};
use crate::store::{Read, Result, Transaction};

const SWEPT_AT_ONCE: usize = 500;

/// The ledger of one subscription in a few numbers.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tally {
    pub counts: DeliveryCounts,
    pub last_ticket: u64,
    pub last_delivery_at: Option<Timestamp>,
    pub last_error: Option<String>,
    pub last_error_at: Option<Timestamp>,
}

/// How many ledger entries have each status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryCounts {
    pub pending: u64,
    pub completed: u64,
    pub failed: u64,
    pub exhausted: u64,
    pub filter_error: u64,
}

impl DeliveryCounts {
    fn of(&mut self, status: DeliveryStatus) -> &mut u64 {
        match status {
            DeliveryStatus::Pending => &mut self.pending,
            DeliveryStatus::Completed => &mut self.completed,
            DeliveryStatus::Failed => &mut self.failed,
            DeliveryStatus::Exhausted => &mut self.exhausted,
            DeliveryStatus::FilterError => &mut self.filter_error,
        }
    }

    pub fn sum(mut self, statuses: &[DeliveryStatus]) -> u64 {
        statuses.iter().map(|it| *self.of(*it)).sum()
    }
}

pub fn entry(view: &impl Read, seq: u64, subscription_id: u64) -> Result<Option<Entry>> {
    rows::get(view, ENTRIES, &[seq, subscription_id])
}

pub fn entries_of_event(view: &impl Read, seq: u64) -> Result<Vec<Entry>> {
    rows::values(view, ENTRIES, &[seq])
}

pub fn tally(view: &impl Read, subscription_id: u64) -> Result<Tally> {
    Ok(rows::get(view, TALLIES, &[subscription_id])?.unwrap_or_default())
}

/// Up to `limit` entries with one status, of the events after `after_seq`, oldest first.
pub fn entries_after(
    view: &impl Read,
    subscription_id: u64,
    status: DeliveryStatus,
    after_seq: u64,
    limit: usize,
) -> Result<Vec<Entry>> {
    let from = [subscription_id, status as u64, after_seq + 1];
    let keys = rows::keys::<3>(view, BY_STATUS, &from, &from[..2], Order::Rising, limit)?;
    load(view, keys.into_iter().map(|[id, _, seq]| (seq, id)))
}

/// One page of those subscriptions' entries with those statuses, newest event first.
pub fn newest_entries(
    view: &impl Read,
    subscription_ids: &[u64],
    statuses: &[DeliveryStatus],
    offset: usize,
    limit: usize,
) -> Result<Vec<Entry>> {
    let wanted = offset.saturating_add(limit);
    let mut newest = Vec::new();
    for &id in subscription_ids {
        for &status in statuses {
            let prefix = [id, status as u64];
            let keys = rows::keys::<3>(view, BY_STATUS, &prefix, &prefix, Order::Falling, wanted)?;
            newest.extend(keys.into_iter().map(|[id, _, seq]| (seq, id)));
            newest.sort_by(|a, b| b.cmp(a));
            newest.truncate(wanted);
        }
    }
    load(view, newest.into_iter().skip(offset))
}

fn load(view: &impl Read, keys: impl Iterator<Item = (u64, u64)>) -> Result<Vec<Entry>> {
    keys.filter_map(|(seq, id)| entry(view, seq, id).transpose())
        .collect()
}

/// Whether the event and the subscription are still there, and have no entry yet.
pub fn can_add_entry(view: &impl Read, seq: u64, subscription_id: u64) -> Result<bool> {
    Ok(rows::contains(view, BY_ARRIVAL, &[seq])?
        && subscription_exists(view, subscription_id)?
        && !rows::contains(view, ENTRIES, &[seq, subscription_id])?)
}

/// Adds or replaces an entry, and gives it its id and its ticket.
pub fn put_entry(tx: &mut Transaction, new: &mut Entry) -> Result<()> {
    let (seq, id) = (new.seq, new.subscription_id);
    let old = entry(tx, seq, id)?;
    let mut tally = tally(tx, id)?;
    let was_open = old.as_ref().is_some_and(|it| it.status.is_open());
    if old.is_none() || (new.status.is_open() && !was_open) {
        new.ticket = Counter::TICKET.next(tx)?;
        tally.last_ticket = new.ticket;
    }
    new.id = old.as_ref().map_or(new.ticket, |it| it.id);
    if let Some(old) = &old {
        uncount(tx, old, &mut tally)?;
    }
    *tally.counts.of(new.status) += 1;
    if new.status == DeliveryStatus::Completed {
        tally.last_delivery_at = new.last_attempt_at;
    } else if new.status.needs_attention() {
        tally.last_error.clone_from(&new.error_message);
        tally.last_error_at = new.last_attempt_at;
    }
    rows::put(tx, TALLIES, &[id], &tally)?;
    rows::put(tx, BY_STATUS, &[id, new.status as u64, seq], &())?;
    rows::put(tx, ENTRIES, &[seq, id], new)?;
    queue::place(tx, new, new.status.is_open())
}

/// `entry` must be as it was read in this transaction.
pub fn remove_entry(tx: &mut Transaction, entry: &Entry) -> Result<()> {
    let mut tally = tally(tx, entry.subscription_id)?;
    uncount(tx, entry, &mut tally)?;
    rows::put(tx, TALLIES, &[entry.subscription_id], &tally)?;
    rows::remove(tx, ENTRIES, &[entry.seq, entry.subscription_id])?;
    queue::place(tx, entry, false)
}

fn uncount(tx: &mut Transaction, entry: &Entry, tally: &mut Tally) -> Result<()> {
    let count = tally.counts.of(entry.status);
    *count = count.saturating_sub(1);
    rows::remove(
        tx,
        BY_STATUS,
        &[entry.subscription_id, entry.status as u64, entry.seq],
    )
}

/// Whether retention must keep that event.
pub fn has_open_delivery(view: &impl Read, seq: u64) -> Result<bool> {
    Ok(entries_of_event(view, seq)?
        .iter()
        .any(|it| it.status.is_open()))
}

/// Drops the entries of deleted events.
pub fn forget_events(tx: &mut Transaction, seqs: &[u64]) -> Result<()> {
    for &seq in seqs {
        for entry in entries_of_event(tx, seq)? {
            remove_entry(tx, &entry)?;
        }
    }
    Ok(())
}

/// The subscriptions that are gone but still have entries.
pub fn deleted_subscription_ids(view: &impl Read) -> Result<Vec<u64>> {
    let mut deleted = Vec::new();
    for [id] in rows::keys(view, TALLIES, &[], &[], Order::Rising, usize::MAX)? {
        if !subscription_exists(view, id)? {
            deleted.push(id);
        }
    }
    Ok(deleted)
}

/// Drops some entries of a deleted subscription. True once none is left.
pub fn sweep_deleted(tx: &mut Transaction, id: u64) -> Result<bool> {
    let keys = rows::keys::<3>(tx, BY_STATUS, &[id], &[id], Order::Rising, SWEPT_AT_ONCE)?;
    let entries = load(tx, keys.into_iter().map(|[id, _, seq]| (seq, id)))?;
    for entry in &entries {
        remove_entry(tx, entry)?;
    }
    let is_done = entries.len() < SWEPT_AT_ONCE;
    if is_done {
        rows::remove(tx, TALLIES, &[id])?;
    }
    Ok(is_done)
}
