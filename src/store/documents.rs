//! Tables of JSON documents under text keys, for everything that is not an event.

use std::marker::PhantomData;
use std::ops::{Bound, Range};

use redb::ReadableTable;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::after_prefix;
use super::{Read, Result, StoreError, Table, Transaction};

/// A typed view of a [`Table`]: `const RETENTION: Documents<Retention> = Documents::new(…)`.
pub struct Documents<T>(Table, PhantomData<fn(T) -> T>);

impl<T: Serialize + DeserializeOwned> Documents<T> {
    pub const fn new(table: Table) -> Self {
        Self(table, PhantomData)
    }

    pub fn get(&self, reader: &impl Read, key: &str) -> Result<Option<T>> {
        let table = reader.table(self.0.definition())?;
        let row = table.get(key.as_bytes())?;
        Ok(row
            .map(|row| serde_json::from_slice(row.value()))
            .transpose()?)
    }

    /// Each key that starts with `prefix` and its document, in key order.
    pub fn list(&self, reader: &impl Read, prefix: &str) -> Result<Vec<(String, T)>> {
        self.list_after(reader, prefix, None, usize::MAX)
    }

    /// As [`Self::list`], but at most `limit` of those that follow the key `after`.
    pub fn list_after(
        &self,
        reader: &impl Read,
        prefix: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, T)>> {
        let table = reader.table(self.0.definition())?;
        let start = match after.filter(|after| *after >= prefix) {
            Some(after) => Bound::Excluded(after.as_bytes()),
            None => Bound::Included(prefix.as_bytes()),
        };
        let end = after_prefix(prefix.as_bytes());
        let rows = table.range((start, Bound::Excluded(end.as_slice())))?;
        rows.take(limit)
            .map(|row| {
                let (key, value) = row?;
                let key = str::from_utf8(key.value()).map_err(StoreError::corrupt)?;
                Ok((key.to_owned(), serde_json::from_slice(value.value())?))
            })
            .collect()
    }

    /// The documents at `positions` among those with keys in `keys`, counted from the last, and
    /// how many there are in all.
    pub fn page_from_last(
        &self,
        reader: &impl Read,
        keys: Range<&str>,
        positions: Range<usize>,
    ) -> Result<(Vec<T>, usize)> {
        let table = reader.table(self.0.definition())?;
        let (mut page, mut total) = (Vec::new(), 0);
        for row in table
            .range(keys.start.as_bytes()..keys.end.as_bytes())?
            .rev()
        {
            let (_, value) = row?;
            if positions.contains(&total) {
                page.push(serde_json::from_slice(value.value())?);
            }
            total += 1;
        }
        Ok((page, total))
    }

    pub fn put(&self, transaction: &mut Transaction, key: &str, document: &T) -> Result<()> {
        let mut table = transaction.table_mut(self.0.definition())?;
        table.insert(key.as_bytes(), serde_json::to_vec(document)?.as_slice())?;
        Ok(())
    }

    pub fn remove(&self, transaction: &mut Transaction, key: &str) -> Result<()> {
        transaction
            .table_mut(self.0.definition())?
            .remove(key.as_bytes())?;
        Ok(())
    }

    pub fn remove_prefix(&self, transaction: &mut Transaction, prefix: &str) -> Result<()> {
        self.remove_range(transaction, prefix..&format!("{prefix}{}", char::MAX))
    }

    pub fn remove_range(&self, transaction: &mut Transaction, keys: Range<&str>) -> Result<()> {
        let mut table = transaction.table_mut(self.0.definition())?;
        Ok(table.retain_in(keys.start.as_bytes()..keys.end.as_bytes(), |_, _| false)?)
    }
}
