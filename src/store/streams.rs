//! A *stream* is the events of one source, project or repository, type and validity. The time
//! index is kept by stream, so one index and one count serve every mix of those four filters.

use std::collections::BTreeMap;
use std::sync::Arc;

use redb::ReadableTable;
use serde::{Deserialize, Serialize};

use super::keys::{self, DAY_MILLIS, Fields, Head, StreamId};
use super::tables::{self, Counter, DAY_COUNTS, Read, STREAMS};
use super::{Result, Transaction};
use crate::event::EventType;

/// Its JSON is the key of the `streams` table; the value is its id and its count.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stream {
    pub source_id: String,
    /// A Jira project's key or a GitHub repository's name.
    pub scope: String,
    pub event_type: EventType,
    pub is_valid: bool,
}

pub(super) struct CountedStream {
    pub stream: Arc<Stream>,
    pub events: u64,
}

pub(super) type Streams = BTreeMap<StreamId, CountedStream>;

pub(super) fn load(reader: &impl Read) -> Result<Streams> {
    let table = reader.table(STREAMS)?;
    let rows = table.iter()?.map(|row| {
        let (key, value) = row?;
        let mut fields = Fields(value.value());
        let stream = Arc::new(serde_json::from_slice(key.value())?);
        Ok((
            fields.u32()?,
            CountedStream {
                stream,
                events: fields.u64()?,
            },
        ))
    });
    rows.collect()
}

impl Transaction {
    pub fn has_events_of(&self, source_id: &str) -> Result<bool> {
        Ok(load(self)?
            .values()
            .any(|it| it.stream.source_id == source_id))
    }
}

/// The streams' counts while a transaction adds or removes events.
pub(super) struct Tally {
    streams: Streams,
    ids: std::collections::HashMap<Arc<Stream>, StreamId>,
    last_id: StreamId,
    changes_by_day: BTreeMap<(StreamId, i64), i64>,
}

impl Tally {
    pub fn begin(transaction: &Transaction) -> Result<Self> {
        let streams = load(transaction)?;
        let last_id = Counter::LAST_STREAM.get(transaction)?;
        Ok(Self {
            ids: streams
                .iter()
                .map(|(id, it)| (Arc::clone(&it.stream), *id))
                .collect(),
            streams,
            last_id: last_id.try_into().map_err(super::StoreError::corrupt)?,
            changes_by_day: BTreeMap::new(),
        })
    }

    pub fn id_of(&mut self, stream: &Stream) -> StreamId {
        if let Some(id) = self.ids.get(stream) {
            return *id;
        }
        self.last_id += 1;
        let stream = Arc::new(stream.clone());
        self.ids.insert(Arc::clone(&stream), self.last_id);
        self.streams
            .insert(self.last_id, CountedStream { stream, events: 0 });
        self.last_id
    }

    pub fn count(&mut self, head: Head, change: i64) {
        let day = keys::round_down(head.millis, DAY_MILLIS);
        *self.changes_by_day.entry((head.stream, day)).or_default() += change;
    }

    pub fn save(self, transaction: &Transaction) -> Result<()> {
        let mut days = transaction.table_mut(DAY_COUNTS)?;
        let mut changes_by_stream = BTreeMap::<StreamId, i64>::new();
        for ((stream, day), change) in self.changes_by_day {
            *changes_by_stream.entry(stream).or_default() += change;
            let key = keys::key_at(&stream.to_be_bytes(), day);
            match tables::number_at(&days, &key)?.saturating_add_signed(change) {
                0 => days.remove(key.as_slice())?,
                events => days.insert(key.as_slice(), events.to_be_bytes().as_slice())?,
            };
        }
        let mut table = transaction.table_mut(STREAMS)?;
        for (id, counted) in &self.streams {
            let Some(change) = changes_by_stream.get(id) else {
                continue;
            };
            let key = serde_json::to_vec(&counted.stream)?;
            match counted.events.saturating_add_signed(*change) {
                0 => table.remove(key.as_slice())?,
                events => {
                    let value = [&id.to_be_bytes()[..], &events.to_be_bytes()].concat();
                    table.insert(key.as_slice(), value.as_slice())?
                }
            };
        }
        Counter::LAST_STREAM.set(transaction, self.last_id.into())
    }
}
