//! How long the log keeps its events. `service::retention` applies it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Documents, Read, Result, Table, Transaction};
use crate::event::Timestamp;

const SETTING: Documents<RetentionSetting> = Documents::new(Table::SETTINGS);
const KEY: &str = "retention";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RetentionSetting {
    /// 0 keeps all.
    pub event_retention_days: u32,
    /// Set by a restore. Nothing is removed until the user saves the setting again.
    pub is_on_hold: bool,
}

impl RetentionSetting {
    pub fn of(reader: &impl Read) -> Result<Self> {
        Ok(SETTING.get(reader, KEY)?.unwrap_or_default())
    }

    pub fn save(self, transaction: &mut Transaction) -> Result<()> {
        SETTING.put(transaction, KEY, &self)
    }

    /// At `now`, the events dated before this are past their age.
    pub fn cutoff(self, now: Timestamp) -> Option<Timestamp> {
        let days = self.event_retention_days;
        (days > 0).then(|| now - Duration::from_hours(24) * days)
    }
}
