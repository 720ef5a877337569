//! What a source remembers of its items. It commits with their events, and can be read before.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::store::{Documents, Result, Store, Table, Transaction};

const MEMORY: Documents<Box<RawValue>> = Documents::new(Table::SOURCE_MEMORY);

/// A key and its new value. `None` forgets.
pub(super) type Remembered = (String, Option<Box<RawValue>>);

/// The memory that is on its way to the disk.
#[derive(Default)]
pub(super) struct Uncommitted(Mutex<HashMap<String, Pending>>);

struct Pending {
    item_number: u64,
    value: Option<Box<RawValue>>,
}

impl Uncommitted {
    pub fn add(&self, item_number: u64, memory: &[Remembered]) {
        let pending = |(key, value): Remembered| (key, Pending { item_number, value });
        self.0.lock().extend(memory.iter().cloned().map(pending));
    }

    pub fn drop_through(&self, item_number: u64) {
        self.0.lock().retain(|_, it| it.item_number > item_number);
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.0.lock().keys().any(|key| key.starts_with(prefix))
    }

    /// As [`recall`], but with what is not durable yet.
    pub fn recall<T: DeserializeOwned>(
        &self,
        store: &Store,
        source_id: &str,
        key: &str,
    ) -> Result<Option<T>> {
        let pending = self.0.lock().get(key).map(|it| it.value.clone());
        pending.map_or_else(|| recall(store, source_id, key), parse)
    }
}

/// What a source's polls have durably remembered under `key`.
pub fn recall<T: DeserializeOwned>(store: &Store, source_id: &str, key: &str) -> Result<Option<T>> {
    parse(MEMORY.get(&store.read()?, &stored_key(source_id, key))?)
}

pub(super) fn list<T: Serialize + DeserializeOwned>(
    store: &Store,
    source_id: &str,
    prefix: &str,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<(String, T)>> {
    let after = after.map(|key| stored_key(source_id, key));
    let prefix = stored_key(source_id, prefix);
    let memory = Documents::new(Table::SOURCE_MEMORY);
    let rows = memory.list_after(&store.read()?, &prefix, after.as_deref(), limit)?;
    let source_part = stored_key(source_id, "").len();
    let own_key = |(mut key, value): (String, T)| (key.split_off(source_part), value);
    Ok(rows.into_iter().map(own_key).collect())
}

pub(super) fn save(
    transaction: &mut Transaction,
    source_id: &str,
    memory: &[Remembered],
) -> Result<()> {
    memory.iter().try_for_each(|(key, value)| {
        let key = stored_key(source_id, key);
        match value {
            Some(value) => MEMORY.put(transaction, &key, value),
            None => MEMORY.remove(transaction, &key),
        }
    })
}

pub fn forget_source(transaction: &mut Transaction, source_id: &str) -> Result<()> {
    MEMORY.remove_prefix(transaction, &stored_key(source_id, ""))
}

fn parse<T: DeserializeOwned>(json: Option<Box<RawValue>>) -> Result<Option<T>> {
    Ok(json.map(|it| serde_json::from_str(it.get())).transpose()?)
}

fn stored_key(source_id: &str, key: &str) -> String {
    format!("{source_id}/{key}")
}
