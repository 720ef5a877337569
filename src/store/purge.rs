//! Removing events, with their indexes, counts and deliveries.

use redb::ReadableTable;
use serde::Deserialize;
use uuid::Uuid;

use super::codec::{BaseRow, EventRow};
use super::keys::{self, Fields};
use super::snapshot::Decoder;
use super::source_facts::FACTS;
use super::streams::Tally;
use super::tables::{self, Writing};
use super::{Order, Result, Selection, Store, StoreError, Transaction, routing};
use crate::event::Timestamp;

/// Small enough that a poll or a delivery never waits long for the write lock.
const EVENTS_PER_COMMIT: usize = 2_000;

impl Store {
    /// From now on, no source stores an event dated before `cutoff`.
    pub fn refuse_events_before(&self, cutoff: Timestamp) -> Result<()> {
        self.write(|transaction| {
            for (source_id, mut facts) in FACTS.list(transaction, "")? {
                facts.purged_before = facts.purged_before.max(Some(cutoff));
                FACTS.put(transaction, &source_id, &facts)?;
            }
            Ok(())
        })
    }

    /// Removes the events dated before `cutoff` that have no open delivery, and counts them.
    pub fn purge(&self, cutoff: Timestamp) -> Result<u64> {
        let selection = Selection {
            until: Some(cutoff),
            ..Selection::default()
        };
        self.remove_selected(selection, routing::has_open_delivery)
    }

    pub fn remove_events_of(&self, source_id: &str) -> Result<u64> {
        let selection = Selection {
            source_id: Some(source_id.to_owned()),
            ..Selection::default()
        };
        self.remove_selected(selection, |_, _| Ok(false))
    }

    fn remove_selected(
        &self,
        selection: Selection,
        must_stay: impl Fn(&Transaction, u64) -> Result<bool>,
    ) -> Result<u64> {
        let (mut removed, mut staying) = (0, 0);
        loop {
            // A snapshot for each step, so that the next step can reuse the space of this one.
            let candidates: Vec<u64> = (self.read()?.select(&selection, Order::OldestFirst)?)
                .skip(staying)
                .take(EVENTS_PER_COMMIT)
                .collect::<Result<_>>()?;
            if candidates.is_empty() {
                return Ok(removed);
            }
            self.write(|transaction| {
                let mut leaving = Vec::new();
                for seq in candidates {
                    if must_stay(transaction, seq)? {
                        staying += 1;
                    } else {
                        leaving.push(seq);
                    }
                }
                leaving.sort_unstable();
                routing::forget_events(transaction, &leaving)?;
                removed += remove_events(transaction, &leaving)?;
                Ok::<_, StoreError>(())
            })?;
        }
    }
}

#[derive(Deserialize)]
struct IndexedMembers {
    id: Uuid,
    #[serde(rename = "ref")]
    subject_url: String,
}

fn remove_events(transaction: &Transaction, seqs: &[u64]) -> Result<u64> {
    let mut tally = Tally::begin(transaction)?;
    let mut events = transaction.table_mut(tables::EVENTS)?;
    let mut bases = transaction.table_mut(tables::BASES)?;
    let mut by_arrival = transaction.table_mut(tables::BY_ARRIVAL)?;
    let mut by_id = transaction.table_mut(tables::BY_ID)?;
    let mut by_time = transaction.table_mut(tables::BY_TIME)?;
    let mut by_ref = transaction.table_mut(tables::BY_REF)?;
    let (mut decoder, mut json, mut removed) = (Decoder::default(), Vec::new(), 0);
    for seq in seqs {
        let Some(arrival) = by_arrival.remove(seq.to_be_bytes().as_slice())? else {
            continue;
        };
        let mut arrival = Fields(arrival.value());
        let head = arrival.head()?;
        let row = (events.remove(arrival.0)?)
            .ok_or_else(|| StoreError::corrupt("an index names a missing event"))?;
        let row = EventRow::parse(row.value())?;
        decoder.decode(&bases, &row, &mut json)?;
        let members: IndexedMembers = serde_json::from_slice(&json)?;
        by_id.remove(members.id.as_bytes().as_slice())?;
        by_time.remove(head.time_key().as_slice())?;
        by_ref.remove(
            head.index_key(&keys::digest(&members.subject_url))
                .as_slice(),
        )?;
        if let Some(base) = row.base {
            release_base(&mut bases, &base.to_be_bytes())?;
        }
        tally.count(head, -1);
        removed += 1;
    }
    tally.save(transaction)?;
    Ok(removed)
}

fn release_base(bases: &mut Writing<'_>, key: &[u8]) -> Result<()> {
    let Some(bytes) = bases.get(key)?.map(|row| row.value().to_vec()) else {
        return Ok(());
    };
    let mut row = BaseRow::parse(&bytes)?;
    row.uses = row.uses.saturating_sub(1);
    match row.uses {
        0 => bases.remove(key)?,
        _ => bases.insert(key, row.to_bytes().as_slice())?,
    };
    Ok(())
}
