//! Which open delivery goes next.
//!
//! The open deliveries of one subscription and one item form a queue in order of arrival. Only the
//! head of each queue is in the table of what is due, so finding work takes one lookup however
//! long the backlog is.

use super::rows::{self, DUE, QUEUES};
use crate::event::Timestamp;
use crate::routing::{Delivery, SubscriptionId};
use crate::store::{Direction, Read, Result, Seq, StoreError, Transaction};

/// The due times that are no times. All others are milliseconds since 1970.
const ASKED_FOR: u64 = 0;
const AT_ONCE: u64 = 1;
const FIRST_TIME: u64 = 2;

/// What a subscription may deliver for now.
#[derive(Debug, Clone, Copy)]
pub enum Gate {
    /// Only what a person asked for.
    Disabled,
    /// No new delivery of a later event, since a replay may yet add one before it.
    OpenThrough(Seq),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// The delivery whose first event this is.
    Now(Seq),
    At(Timestamp),
    Never,
}

pub fn next_turn(view: &impl Read, id: SubscriptionId, gate: Gate, now: Timestamp) -> Result<Turn> {
    let first = |from, through| {
        let span = [&[id.0, from][..], &[id.0, through]];
        let keys = rows::keys::<3>(view, DUE, span, Direction::Rising, 1)?;
        Ok::<_, StoreError>(keys.first().map(|&[_, due, seq]| (due, Seq(seq))))
    };
    let (untried, through_seq) = match (first(ASKED_FOR, AT_ONCE)?, gate) {
        (Some((ASKED_FOR, seq)), _) => return Ok(Turn::Now(seq)),
        (_, Gate::Disabled) => return Ok(Turn::Never),
        (untried, Gate::OpenThrough(through_seq)) => (untried, through_seq),
    };
    // New deliveries go before retries, so that one which hangs each time starves nothing.
    if let Some((_, seq)) = untried.filter(|&(_, seq)| seq <= through_seq) {
        return Ok(Turn::Now(seq));
    }
    Ok(match first(FIRST_TIME, u64::MAX)? {
        Some((due, seq)) if due <= time_key(now) => Turn::Now(seq),
        Some((due, _)) => Turn::At(Timestamp::from_millis(due.cast_signed())),
        None => Turn::Never,
    })
}

/// The first subscription after that one which has an open delivery.
pub fn next_waiting_subscription(
    view: &impl Read,
    after: SubscriptionId,
) -> Result<Option<SubscriptionId>> {
    let keys = rows::keys::<3>(view, DUE, [&[after.0 + 1], &[]], Direction::Rising, 1)?;
    Ok(keys.first().map(|&[id, ..]| SubscriptionId(id)))
}

/// Puts `delivery` in its queue, at its due time, or takes it out.
pub(super) fn place(tx: &mut Transaction, delivery: &Delivery, is_open: bool) -> Result<()> {
    let key = [
        delivery.subscription_id.0,
        delivery.item.0,
        delivery.first_event().0,
    ];
    let head = |tx: &Transaction| {
        let first = rows::first::<3, u64>(tx, QUEUES, [&key[..2]; 2], 1)?;
        Ok::<_, StoreError>(first.first().map(|&([id, _, seq], due)| [id, due, seq]))
    };
    let old_head = head(tx)?;
    if is_open {
        rows::put(tx, QUEUES, &key, &due(delivery))?;
    } else {
        rows::remove(tx, QUEUES, &key)?;
    }
    let new_head = head(tx)?;
    if new_head != old_head {
        old_head.map_or(Ok(()), |key| rows::remove(tx, DUE, &key))?;
        new_head.map_or(Ok(()), |key| rows::put(tx, DUE, &key, &()))?;
    }
    Ok(())
}

fn due(delivery: &Delivery) -> u64 {
    match delivery.due_at {
        _ if delivery.is_asked_for => ASKED_FOR,
        None => AT_ONCE,
        Some(time) => time_key(time),
    }
}

fn time_key(time: Timestamp) -> u64 {
    u64::try_from(time.as_millis()).map_or(FIRST_TIME, |it| it.max(FIRST_TIME))
}
