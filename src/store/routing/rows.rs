//! Routing's tables. Each key is a few big-endian numbers, and each value is JSON.

use redb::{ReadableTable, TableDefinition};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::keys::Fields;
use crate::store::tables::{Counter, Definition};
use crate::store::{Read, Result, Transaction};

/// By subscription.
pub const SUBSCRIPTIONS: Definition = TableDefinition::new("routing_subscriptions");
/// By subscription and replay.
pub const REPLAYS: Definition = TableDefinition::new("routing_replays");
/// By event and subscription.
pub const ENTRIES: Definition = TableDefinition::new("routing_entries");
/// By subscription, status and event.
pub const BY_STATUS: Definition = TableDefinition::new("routing_entries_by_status");
/// The due time of each open entry, by subscription, `ref` and event.
pub const QUEUES: Definition = TableDefinition::new("routing_queues");
/// The head of each queue, by subscription, due time and event.
pub const DUE: Definition = TableDefinition::new("routing_due");
/// By subscription.
pub const TALLIES: Definition = TableDefinition::new("routing_tallies");

pub const TABLES: &[Definition] = &[
    SUBSCRIPTIONS,
    REPLAYS,
    ENTRIES,
    BY_STATUS,
    QUEUES,
    DUE,
    TALLIES,
];

impl Counter {
    pub(super) const SUBSCRIPTION_ID: Self = Self(b"routing_subscription_id");
    pub(super) const REPLAY_ID: Self = Self(b"routing_replay_id");
    pub(super) const GENERATION: Self = Self(b"routing_generation");
    pub(super) const MATCHED_THROUGH: Self = Self(b"routing_matched_through");
    pub(super) const TICKET: Self = Self(b"routing_ticket");

    pub(super) fn next(self, tx: &Transaction) -> Result<u64> {
        let next = self.get(tx)? + 1;
        self.set(tx, next).map(|()| next)
    }
}

/// No key has more numbers than this.
const MAX_KEY_NUMBERS: usize = 3;

#[derive(Clone, Copy)]
pub enum Order {
    Rising,
    Falling,
}

pub fn get<T: DeserializeOwned>(
    view: &impl Read,
    table: Definition,
    key: &[u64],
) -> Result<Option<T>> {
    let table = view.table(table)?;
    let row = table.get(encode(key).as_slice())?;
    Ok(row
        .map(|it| serde_json::from_slice(it.value()))
        .transpose()?)
}

pub fn contains(view: &impl Read, table: Definition, key: &[u64]) -> Result<bool> {
    Ok(view.table(table)?.get(encode(key).as_slice())?.is_some())
}

pub fn put(
    tx: &mut Transaction,
    table: Definition,
    key: &[u64],
    value: &impl Serialize,
) -> Result<()> {
    let value = serde_json::to_vec(value)?;
    tx.table_mut(table)?
        .insert(encode(key).as_slice(), value.as_slice())?;
    Ok(())
}

pub fn remove(tx: &mut Transaction, table: Definition, key: &[u64]) -> Result<()> {
    tx.table_mut(table)?.remove(encode(key).as_slice())?;
    Ok(())
}

/// Every value whose key starts with `prefix`.
pub fn values<T: DeserializeOwned>(
    view: &impl Read,
    table: Definition,
    prefix: &[u64],
) -> Result<Vec<T>> {
    let table = view.table(table)?;
    let rows = table.range(encode(prefix).as_slice()..=last_with(prefix).as_slice())?;
    rows.map(|row| Ok(serde_json::from_slice(row?.1.value())?))
        .collect()
}

/// The first row whose key starts with `prefix`.
pub fn first<const N: usize, T: DeserializeOwned>(
    view: &impl Read,
    table: Definition,
    prefix: &[u64],
) -> Result<Option<([u64; N], T)>> {
    let table = view.table(table)?;
    let mut rows = table.range(encode(prefix).as_slice()..=last_with(prefix).as_slice())?;
    let Some((key, value)) = rows.next().transpose()? else {
        return Ok(None);
    };
    Ok(Some((
        decode(key.value())?,
        serde_json::from_slice(value.value())?,
    )))
}

/// Up to `limit` keys, from the first that starts with `from` to the last that starts with `through`.
pub fn keys<const N: usize>(
    view: &impl Read,
    table: Definition,
    from: &[u64],
    through: &[u64],
    order: Order,
    limit: usize,
) -> Result<Vec<[u64; N]>> {
    let table = view.table(table)?;
    let rows = table.range(encode(from).as_slice()..=last_with(through).as_slice())?;
    let keys = rows.map(|row| decode(row?.0.value()));
    match order {
        Order::Rising => keys.take(limit).collect(),
        Order::Falling => keys.rev().take(limit).collect(),
    }
}

fn encode(key: &[u64]) -> Vec<u8> {
    key.iter().flat_map(|it| it.to_be_bytes()).collect()
}

fn last_with(prefix: &[u64]) -> Vec<u8> {
    let mut key = encode(prefix);
    key.resize(MAX_KEY_NUMBERS * size_of::<u64>(), u8::MAX);
    key
}

fn decode<const N: usize>(bytes: &[u8]) -> Result<[u64; N]> {
    let (mut fields, mut key) = (Fields(bytes), [0; N]);
    for number in &mut key {
        *number = fields.u64()?;
    }
    Ok(key)
}
