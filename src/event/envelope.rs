//! A stored event, read without its payload.

use serde::Deserialize;
use uuid::Uuid;

use super::{ItemKey, RawJson, SourceId, Timestamp, TypeName};

/// The members that every type has, so that an event of any type can be indexed and routed.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub id: Uuid,
    pub source_event_id: String,
    pub event_source_id: SourceId,
    #[serde(rename = "type")]
    pub event_type: TypeName,
    #[serde(rename = "ref")]
    pub subject_url: String,
    pub timestamp: Timestamp,
    #[serde(default)]
    source_data: RawJson,
}

impl Envelope {
    pub fn item_key(&self) -> ItemKey {
        ItemKey::new(&self.event_source_id, &self.subject_url, &self.source_data)
    }
}
