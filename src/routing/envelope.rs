//! The few members of a stored event that delivering it needs, and the id made from them.

use serde::Deserialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::event::Timestamp;

/// An event without its payload, so that one which this version cannot type is still routed.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub id: Uuid,
    pub source_event_id: String,
    pub event_source_id: String,
    #[serde(rename = "type")]
    pub event_type: String,
    #[serde(rename = "ref")]
    pub subject_url: String,
    pub timestamp: Timestamp,
}

impl Envelope {
    /// The same on every retry. Receivers keep these, so the recipe must never change.
    pub fn delivery_id(&self, subscription_id: u64, route_id: &str) -> String {
        let mut hash = Sha256::new();
        for part in [
            &self.event_source_id,
            &self.source_event_id,
            &subscription_id.to_string(),
            route_id,
        ] {
            hash.update(format!("{}:{part}", part.len()));
        }
        let kind = self.event_type.replace('.', "-");
        format!("{kind}_{}", hex::encode(hash.finalize()))
    }
}
