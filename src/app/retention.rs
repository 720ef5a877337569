//! How long events are kept.

use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::App;
use crate::clock;
use crate::event::Timestamp;
use crate::store::{Documents, Read, StoreError, Table};

const SETTING: Documents<Retention> = Documents::new(Table::SETTINGS);
const KEY: &str = "retention";
const APPLIED_EVERY: Duration = Duration::from_hours(1);

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Retention {
    /// Events with an older `timestamp` are removed for good. 0 keeps all.
    pub event_retention_days: u32,
}

impl Retention {
    pub fn of(reader: &impl Read) -> Result<Self, StoreError> {
        Ok(SETTING.get(reader, KEY)?.unwrap_or_default())
    }

    /// Events dated before this are due to go.
    pub fn cutoff(self) -> Option<Timestamp> {
        let days = self.event_retention_days;
        (days > 0).then(|| clock::now() - Duration::from_hours(24) * days)
    }

    /// Also applies it.
    pub fn save(self, app: &App) -> Result<()> {
        app.store.write(|it| SETTING.put(it, KEY, &self))?;
        self.apply(app)
    }

    /// Applies the saved setting now and then hourly, until the app's shutdown.
    pub(super) fn keep_applying(app: Arc<App>) -> io::Result<()> {
        let apply_saved = |app: &App| {
            // Dropped before the purge, since space is not reused while a snapshot lives.
            let saved = Self::of(&app.store.read()?)?;
            saved.apply(app)
        };
        let thread = thread::Builder::new().name("retention".to_owned());
        thread.spawn(move || {
            loop {
                if let Err(error) = apply_saved(&app)
                    && !app.shutdown.is_requested()
                {
                    tracing::warn!("cannot remove old events: {error:#}");
                }
                if !app.shutdown.sleep(APPLIED_EVERY) {
                    break;
                }
            }
        })?;
        Ok(())
    }

    fn apply(self, app: &App) -> Result<()> {
        if let Some(cutoff) = self.cutoff() {
            let (removed, days) = (app.purge(cutoff)?, self.event_retention_days);
            if removed > 0 {
                tracing::info!("removed {removed} events older than {days} days");
            }
        }
        Ok(())
    }
}
