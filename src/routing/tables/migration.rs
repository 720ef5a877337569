//! Routing's part of each migration.

use serde::Deserialize;

use super::rows::{self, DELIVERIES, DUE, QUEUES};
use super::{ledger, queue, tally};
use crate::event::Timestamp;
use crate::routing::{Delivery, DeliveryStatus, RouteId};
use crate::store::{Result, Seq, Table, Transaction};

/// Format 1 had one entry for each event and subscription, and queued them by the event's `ref`.
const ENTRIES: Table = Table::named("routing_entries");

/// What is held in memory at once.
const ENTRIES_PER_STEP: usize = 1_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    next_attempt_at: Option<Timestamp>,
    done_routes: Vec<RouteId>,
    #[serde(flatten)]
    unchanged: Delivery,
}

pub fn to_format_2(tx: &mut Transaction) -> Result<()> {
    QUEUES.clear(tx)?;
    DUE.clear(tx)?;
    let mut from = [0, 0];
    loop {
        let entries = rows::first::<2, Entry>(tx, ENTRIES, [&from, &[]], ENTRIES_PER_STEP)?;
        if entries.is_empty() {
            return ENTRIES.clear(tx);
        }
        for ([seq, subscription_id], entry) in entries {
            from = [seq, subscription_id + 1];
            convert(tx, Seq(seq), entry)?;
        }
    }
}

fn convert(tx: &mut Transaction, seq: Seq, entry: Entry) -> Result<()> {
    let delivery = Delivery {
        events: vec![seq],
        item: tx
            .envelope_at(seq)?
            .map(|it| it.item_key())
            .unwrap_or_default(),
        due_at: entry.next_attempt_at,
        wait_began_at: entry.next_attempt_at.and(entry.unchanged.last_attempt_at),
        sent: entry.done_routes.into_iter().map(|it| (it, 1)).collect(),
        ..entry.unchanged
    };
    rows::put(tx, DELIVERIES, &[delivery.id.0], &delivery)?;
    ledger::index_events(tx, &delivery)?;
    if delivery.status.is_open() {
        queue::place(tx, &delivery, true)?;
    }
    if delivery.status == DeliveryStatus::Failed {
        let mut tally = tally(tx, delivery.subscription_id)?;
        tally.failing_since = tally.failing_since.or(delivery.last_attempt_at);
        tally.latest_wait_began_at = tally.latest_wait_began_at.max(delivery.wait_began_at);
        tally.save(tx, delivery.subscription_id)?;
    }
    Ok(())
}
