//! Tables of JSON documents under text keys, for everything that is not an event.

use std::marker::PhantomData;
use std::ops::{Bound, ControlFlow, Range};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::after_prefix;
use super::{Direction, KeyRange, Read, Result, StoreError, Table, Transaction};

/// A typed view of a [`Table`]: `const RETENTION: Documents<Retention> = Documents::new(…)`.
pub struct Documents<T>(Table, PhantomData<fn(T) -> T>);

impl<T: Serialize + DeserializeOwned> Documents<T> {
    pub const fn new(table: Table) -> Self {
        Self(table, PhantomData)
    }

    pub fn get(&self, reader: &impl Read, key: &str) -> Result<Option<T>> {
        (self.0).get(reader, key.as_bytes(), |it| Ok(serde_json::from_slice(it)?))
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
        let start = match after.filter(|after| *after >= prefix) {
            Some(after) => Bound::Excluded(after.as_bytes()),
            None => Bound::Included(prefix.as_bytes()),
        };
        let end = after_prefix(prefix.as_bytes());
        let mut documents = Vec::new();
        let keys = (start, Bound::Excluded(end.as_slice()));
        self.0
            .visit(reader, keys, Direction::Rising, |key, value| {
                if documents.len() == limit {
                    return Ok(ControlFlow::Break(()));
                }
                let key = str::from_utf8(key).map_err(StoreError::corrupt)?;
                documents.push((key.to_owned(), serde_json::from_slice(value)?));
                Ok(ControlFlow::Continue(()))
            })?;
        Ok(documents)
    }

    /// The documents at `positions` among those with keys in `keys`, counted from the last, and
    /// how many there are in all.
    pub fn page_from_last(
        &self,
        reader: &impl Read,
        keys: Range<&str>,
        positions: Range<usize>,
    ) -> Result<(Vec<T>, usize)> {
        let (mut page, mut total) = (Vec::new(), 0);
        (self.0).visit(reader, bytes_of(keys), Direction::Falling, |_, value| {
            if positions.contains(&total) {
                page.push(serde_json::from_slice(value)?);
            }
            total += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((page, total))
    }

    pub fn put(&self, transaction: &mut Transaction, key: &str, document: &T) -> Result<()> {
        (self.0).put(transaction, key.as_bytes(), &serde_json::to_vec(document)?)
    }

    pub fn remove(&self, transaction: &mut Transaction, key: &str) -> Result<()> {
        self.0.remove(transaction, key.as_bytes())
    }

    pub fn remove_prefix(&self, transaction: &mut Transaction, prefix: &str) -> Result<()> {
        self.remove_range(transaction, prefix..&format!("{prefix}{}", char::MAX))
    }

    pub fn remove_range(&self, transaction: &mut Transaction, keys: Range<&str>) -> Result<()> {
        self.0.remove_range(transaction, bytes_of(keys))
    }
}

fn bytes_of(keys: Range<&str>) -> KeyRange<'_> {
    (
        Bound::Included(keys.start.as_bytes()),
        Bound::Excluded(keys.end.as_bytes()),
    )
}
