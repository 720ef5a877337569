//! What the store itself knows of each source id, also after the source is deleted.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::tables::SOURCE_FACTS;
use super::{Documents, Read, Result, Snapshot, Transaction};
use crate::event::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SourceFacts {
    /// The site that its events came from.
    pub site: String,
    /// The account that it polls as: `me` in filters.
    pub login: Option<String>,
    /// How far the server's clock was ahead of ours at the last poll; 0 unless over a minute.
    pub clock_skew_millis: i64,
    pub events_produced: u64,
    /// No event dated before this is stored again.
    pub purged_before: Option<Timestamp>,
}

pub(super) const FACTS: Documents<SourceFacts> = Documents::new(SOURCE_FACTS);

impl SourceFacts {
    pub fn of(reader: &impl Read, source_id: &str) -> Result<Self> {
        Ok(FACTS.get(reader, source_id)?.unwrap_or_default())
    }

    pub fn change(
        transaction: &mut Transaction,
        source_id: &str,
        change: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let mut facts = Self::of(transaction, source_id)?;
        change(&mut facts);
        FACTS.put(transaction, source_id, &facts)
    }

    pub fn forget(transaction: &mut Transaction, source_id: &str) -> Result<()> {
        FACTS.remove(transaction, source_id)
    }
}

impl Snapshot {
    /// By source id.
    pub fn source_logins(&self) -> Result<HashMap<String, Option<String>>> {
        let facts = FACTS.list(self, "")?.into_iter();
        Ok(facts.map(|(id, facts)| (id, facts.login)).collect())
    }

    pub fn source_login(&self, source_id: &str) -> Result<Option<String>> {
        Ok(SourceFacts::of(self, source_id)?.login)
    }
}
