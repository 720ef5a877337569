//! The record that carries an event.

use std::collections::BTreeMap;

use rskafka::chrono::DateTime;
use rskafka::record::Record;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::clock;
use crate::routing::routes::{RouteRequest, RouteRun, cloud_event};

/// A test's key and header. Under the item's key, an old event would follow newer ones, and in a
/// compacted topic replace them.
const TEST_MARK: &str = "axiom-test";

/// The event as stored, or a CloudEvents 1.0 envelope around it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum KafkaFormat {
    #[default]
    Axiom,
    CloudEvents,
}

pub(super) struct OutgoingRecord {
    pub topic: String,
    pub key: String,
    headers: BTreeMap<String, String>,
    value: String,
}

impl OutgoingRecord {
    pub fn new(run: &RouteRun<'_>, topic: String, format: KafkaFormat) -> serde_json::Result<Self> {
        let (content_type, value) = match format {
            KafkaFormat::Axiom => ("application/json", run.event.get().to_owned()),
            KafkaFormat::CloudEvents => (cloud_event::CONTENT_TYPE, cloud_event::json(run)?),
        };
        let idempotence_id = match run.is_announcement() && !run.is_test() {
            true => run.envelope.source_event_id.as_str(),
            false => run.id,
        };
        let mut headers = vec![
            ("content-type", content_type),
            ("idempotence-id", idempotence_id),
        ];
        let key = if run.is_test() {
            headers.push((TEST_MARK, "true"));
            TEST_MARK.to_owned()
        } else {
            run.envelope.item_key().to_string()
        };
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        Ok(Self {
            topic,
            key,
            headers: headers.into_iter().map(owned).collect(),
            value,
        })
    }

    /// It is dated now: a topic's retention goes by that date, and would drop old events unread.
    pub fn to_wire(&self) -> Record {
        let as_bytes = |(name, value): (&String, &String)| (name.clone(), value.clone().into());
        Record {
            key: Some(self.key.clone().into()),
            value: Some(self.value.clone().into()),
            headers: self.headers.iter().map(as_bytes).collect(),
            timestamp: DateTime::from_timestamp_millis(clock::now().as_millis())
                .unwrap_or_default(),
        }
    }
}

impl From<OutgoingRecord> for RouteRequest {
    fn from(record: OutgoingRecord) -> Self {
        Self {
            target: record.topic,
            headers: record.headers,
            body: record.value,
        }
    }
}
