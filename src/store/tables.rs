//! The tables. All map bytes to bytes, so that no release of redb can change how they read, and a
//! backup can copy them without knowing them. [`super::keys`] lays out the event tables.

use redb::{ReadOnlyTable, ReadableTable, TableDefinition, TableHandle};

use super::keys::Fields;
use super::{Result, Snapshot, Transaction, routing};

pub(super) type Bytes = &'static [u8];
pub(super) type Definition = TableDefinition<'static, Bytes, Bytes>;
pub(super) type Reading = ReadOnlyTable<Bytes, Bytes>;
pub(super) type Writing<'t> = redb::Table<'t, Bytes, Bytes>;

pub(super) const COUNTERS: Definition = TableDefinition::new("counters");
pub(super) const EVENTS: Definition = TableDefinition::new("events");
pub(super) const BASES: Definition = TableDefinition::new("event_bases");
pub(super) const BY_ARRIVAL: Definition = TableDefinition::new("events_by_arrival");
pub(super) const BY_ID: Definition = TableDefinition::new("events_by_id");
pub(super) const BY_TIME: Definition = TableDefinition::new("events_by_time");
pub(super) const BY_REF: Definition = TableDefinition::new("events_by_ref");
pub(super) const STREAMS: Definition = TableDefinition::new("streams");
pub(super) const DAY_COUNTS: Definition = TableDefinition::new("day_counts");
pub(super) const SOURCE_FACTS: Table = Table("source_facts");

/// A table that another module fills through [`super::Documents`].
#[derive(Clone, Copy)]
pub struct Table(&'static str);

impl Table {
    pub const SETTINGS: Self = Self("settings");
    pub const SOURCES: Self = Self("sources");
    pub const DELETED_SOURCES: Self = Self("deleted_sources");
    pub const SOURCE_STATES: Self = Self("source_states");
    pub const SOURCE_MEMORY: Self = Self("source_memory");
    pub const POLL_LOGS: Self = Self("poll_logs");

    pub(super) const fn definition(self) -> Definition {
        TableDefinition::new(self.0)
    }
}

fn all() -> impl Iterator<Item = Definition> {
    let documents = [
        SOURCE_FACTS,
        Table::SETTINGS,
        Table::SOURCES,
        Table::DELETED_SOURCES,
        Table::SOURCE_STATES,
        Table::SOURCE_MEMORY,
        Table::POLL_LOGS,
    ];
    [
        COUNTERS, EVENTS, BASES, BY_ARRIVAL, BY_ID, BY_TIME, BY_REF, STREAMS, DAY_COUNTS,
    ]
    .into_iter()
    .chain(documents.map(Table::definition))
    .chain(routing::TABLES.iter().copied())
}

pub(super) fn all_exist(transaction: &redb::ReadTransaction) -> Result<bool> {
    let existing: Vec<_> = transaction.list_tables()?.collect();
    Ok(all().all(|table| existing.iter().any(|it| it.name() == table.name())))
}

pub(super) fn create_missing(transaction: &Transaction) -> Result<()> {
    all().try_for_each(|table| transaction.table(table).map(drop))
}

/// What a [`Snapshot`] and a [`Transaction`] can both do.
pub trait Read {
    #[doc(hidden)]
    fn table(&self, table: Definition) -> Result<impl ReadableTable<Bytes, Bytes>>;
}

impl Read for Snapshot {
    fn table(&self, table: Definition) -> Result<impl ReadableTable<Bytes, Bytes>> {
        Ok(self.inner.open_table(table)?)
    }
}

impl Read for Transaction {
    fn table(&self, table: Definition) -> Result<impl ReadableTable<Bytes, Bytes>> {
        self.table_mut(table)
    }
}

/// The numbers in [`COUNTERS`]. None ever goes down.
#[derive(Clone, Copy)]
pub(super) struct Counter(pub &'static [u8]);

impl Counter {
    pub const FORMAT: Self = Self(b"axiom_format");
    pub const LAST_SEQ: Self = Self(b"last_seq");
    pub const LAST_STREAM: Self = Self(b"last_stream");

    pub fn get(self, reader: &impl Read) -> Result<u64> {
        number_at(&reader.table(COUNTERS)?, self.0)
    }

    pub fn set(self, transaction: &Transaction, value: u64) -> Result<()> {
        let mut counters = transaction.table_mut(COUNTERS)?;
        counters.insert(self.0, value.to_be_bytes().as_slice())?;
        Ok(())
    }
}

/// The number stored under `key`, or 0.
pub(super) fn number_at(table: &impl ReadableTable<Bytes, Bytes>, key: &[u8]) -> Result<u64> {
    table
        .get(key)?
        .map_or(Ok(0), |value| Fields(value.value()).u64())
}

impl Snapshot {
    /// The arrival number of the last event ever stored. Numbers start at 1 and are never reused.
    pub fn last_seq(&self) -> Result<u64> {
        Counter::LAST_SEQ.get(self)
    }
}

impl Transaction {
    /// As [`Snapshot::last_seq`].
    pub fn last_seq(&self) -> Result<u64> {
        Counter::LAST_SEQ.get(self)
    }

    pub(super) fn table_mut(&self, table: Definition) -> Result<Writing<'_>> {
        Ok(self.inner.open_table(table)?)
    }
}
