//! Which open entry goes next.
//!
//! The open entries of one subscription and one `ref` form a queue in order of arrival. Only the
//! head of each queue is in the table of what is due, so finding work takes one lookup however
//! long the backlog is.

use super::rows::{self, DUE, Order, QUEUES};
use crate::event::Timestamp;
use crate::routing::Entry;
use crate::store::{Read, Result, StoreError, Transaction};

/// The due times that are no times. All others are milliseconds since 1970.
const ASKED_FOR: u64 = 0;
const NOT_YET_TRIED: u64 = 1;
const FIRST_TIME: u64 = 2;

/// What a subscription may deliver for now.
#[derive(Debug, Clone, Copy)]
pub enum Gate {
    /// Only what a person asked for.
    Disabled,
    /// No new entry of a later event, since a replay may yet add one before it.
    OpenThrough(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// The entry of the event with this arrival number.
    Now(u64),
    At(Timestamp),
    Never,
}

pub fn next_turn(
    view: &impl Read,
    subscription_id: u64,
    gate: Gate,
    now: Timestamp,
) -> Result<Turn> {
    let first = |from, through| {
        let (from, through) = ([subscription_id, from], [subscription_id, through]);
        let keys = rows::keys::<3>(view, DUE, &from, &through, Order::Rising, 1)?;
        Ok::<_, StoreError>(keys.first().map(|&[_, due, seq]| (due, seq)))
    };
    let (untried, through_seq) = match (first(ASKED_FOR, NOT_YET_TRIED)?, gate) {
        (Some((ASKED_FOR, seq)), _) => return Ok(Turn::Now(seq)),
        (_, Gate::Disabled) => return Ok(Turn::Never),
        (untried, Gate::OpenThrough(through_seq)) => (untried, through_seq),
    };
    // New entries go before retries, so that one which hangs each time starves nothing.
    if let Some((_, seq)) = untried.filter(|&(_, seq)| seq <= through_seq) {
        return Ok(Turn::Now(seq));
    }
    Ok(match first(FIRST_TIME, u64::MAX)? {
        Some((due, seq)) if due <= time_key(now) => Turn::Now(seq),
        Some((due, _)) => Turn::At(Timestamp::from_millis(due.cast_signed())),
        None => Turn::Never,
    })
}

/// The first subscription after `after_id` that has an open entry.
pub fn next_waiting_subscription(view: &impl Read, after_id: u64) -> Result<Option<u64>> {
    let keys = rows::keys::<3>(view, DUE, &[after_id + 1], &[], Order::Rising, 1)?;
    Ok(keys.first().map(|&[id, ..]| id))
}

/// Puts `entry` in its queue, at its due time, or takes it out.
pub(super) fn place(tx: &mut Transaction, entry: &Entry, is_open: bool) -> Result<()> {
    let (id, ref_hash) = (entry.subscription_id, entry.ref_hash);
    let head = |tx: &Transaction| {
        let first = rows::first::<3, u64>(tx, QUEUES, &[id, ref_hash])?;
        Ok::<_, StoreError>(first.map(|([.., seq], due)| [id, due, seq]))
    };
    let old_head = head(tx)?;
    if is_open {
        rows::put(tx, QUEUES, &[id, ref_hash, entry.seq], &due(entry))?;
    } else {
        rows::remove(tx, QUEUES, &[id, ref_hash, entry.seq])?;
    }
    let new_head = head(tx)?;
    if new_head != old_head {
        old_head.map_or(Ok(()), |key| rows::remove(tx, DUE, &key))?;
        new_head.map_or(Ok(()), |key| rows::put(tx, DUE, &key, &()))?;
    }
    Ok(())
}

fn due(entry: &Entry) -> u64 {
    match entry.next_attempt_at {
        _ if entry.is_asked_for => ASKED_FOR,
        None => NOT_YET_TRIED,
        Some(time) => time_key(time),
    }
}

fn time_key(time: Timestamp) -> u64 {
    u64::try_from(time.as_millis()).map_or(FIRST_TIME, |it| it.max(FIRST_TIME))
}
