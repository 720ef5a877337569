//! Creating, reading, changing, deleting and trying sources.

use std::sync::atomic::Ordering;

use super::record::RECORDS;
use super::source::Checked;
use super::state::STATES;
use super::{
    Access, ConnectionReport, NewSource, PollError, Source, SourceError, SourceRecord, Sources,
    logs,
};
use crate::base::{InvalidField, clock};
use crate::event::SourceId;
use crate::ingest;
use crate::store::{Documents, Read, SourceFacts, StoreError, Table, Transaction};

/// The sources that were deleted while their events were kept.
const DELETED: Documents<SourceRecord> = Documents::new(Table::named("deleted_sources"));

impl Sources {
    /// By id.
    pub fn list(&self) -> Result<Vec<Source>, StoreError> {
        let records = RECORDS.list(&self.0.store.read()?, "")?;
        Ok(records
            .into_iter()
            .map(|(_, record)| record.source)
            .collect())
    }

    pub fn get(&self, id: &SourceId) -> Result<Source, SourceError> {
        Ok(self.record(id)?.source)
    }

    pub fn record(&self, id: &SourceId) -> Result<SourceRecord, SourceError> {
        find(&self.0.store.read()?, id)
    }

    /// `same_site` vouches that a new address is the site that the id's stored events came from.
    pub fn create(&self, source: NewSource, same_site: bool) -> Result<Source, SourceError> {
        let _editing = self.0.editing.lock();
        let created = self
            .0
            .store
            .write(|it| Self::create_in(it, source, same_site))?;
        self.wake();
        Ok(created)
    }

    /// As [`Self::create`], as part of a larger change. Call [`Self::wake`] after it commits.
    pub fn create_in(
        transaction: &mut Transaction,
        source: NewSource,
        same_site: bool,
    ) -> Result<Source, SourceError> {
        let checked = source.check()?;
        let id = checked.source.id.clone();
        if RECORDS.get(transaction, &id)?.is_some() {
            return Err(SourceError::Conflict(InvalidField::new(
                "id",
                format!("there is already a source {id:?}; choose another id"),
            )));
        }
        tie_to_site(transaction, &checked, same_site)?;
        let mut record = SourceRecord::new(checked, clock::now());
        if let Some(deleted) = DELETED.get(transaction, &id)? {
            record.succeed(deleted);
            DELETED.remove(transaction, &id)?;
        }
        RECORDS.put(transaction, &id, &record)?;
        Ok(record.source)
    }

    pub fn update(
        &self,
        id: &SourceId,
        mut source: NewSource,
        same_site: bool,
    ) -> Result<Source, SourceError> {
        let _editing = self.0.editing.lock();
        self.get(id)?;
        if !source.id.is_empty() && source.id != *id {
            return Err(SourceError::Invalid(InvalidField::new(
                "id",
                format!("cannot be changed; send {id:?} or leave it out"),
            )));
        }
        id.clone_into(&mut source.id);
        let checked = source.check()?;
        let is_failing = self.slot(id)?.state.lock().consecutive_failures > 0;
        let updated = self.0.store.write(|transaction| {
            if tie_to_site(transaction, &checked, same_site)? {
                self.abandon_poll(id);
            }
            let mut record = find(transaction, id)?;
            if is_failing {
                record.carry_over_corrected_scope(&checked);
            }
            let record = record.edited(checked, clock::now());
            RECORDS.put(transaction, id, &record)?;
            Ok::<_, SourceError>(record.source)
        })?;
        self.slot(id)?.is_changed.store(true, Ordering::Relaxed);
        self.wake();
        Ok(updated)
    }

    pub fn delete(&self, id: &SourceId, delete_events: bool) -> Result<(), SourceError> {
        let _editing = self.0.editing.lock();
        let store = &self.0.store;
        let mut record = self.record(id)?;
        if delete_events {
            // This takes many commits. Were it cut short, the source would still be there to delete
            // again, and with its cursors gone would refill the gap if it were kept instead.
            record.source.enabled = false;
            store.write(|transaction| {
                self.abandon_poll(id);
                RECORDS.put(transaction, id, &record)?;
                ingest::forget_source(transaction, id)
            })?;
            store.remove_events_of(id, self.0.release)?;
        }
        store.write(|transaction| {
            self.abandon_poll(id);
            RECORDS.remove(transaction, id)?;
            STATES.remove(transaction, id)?;
            logs::forget(transaction, id)?;
            let has_been_purged =
                !delete_events && SourceFacts::of(transaction, id)?.whole_from().is_some();
            if transaction.has_events_of(id)? || has_been_purged {
                DELETED.put(transaction, id, &record)
            } else {
                forget_past(transaction, id)
            }
        })?;
        self.abandon_poll(id);
        Ok(())
    }

    /// Tries a source that need not be saved, with `token` if one is given.
    pub fn test(
        &self,
        source: NewSource,
        token: Option<String>,
    ) -> Result<ConnectionReport, SourceError> {
        let source = source.check_connection(true)?.source;
        let connector = source.source_type.connector();
        let token = token.filter(|token| !token.trim().is_empty());
        let failed = |error: PollError| ConnectionReport {
            message: error.to_string(),
            ..ConnectionReport::default()
        };
        let tested =
            Access::new(source, token, &self.0.secrets, self.0.stopped.clone()).map(|access| {
                let report = connector.test(&access).unwrap_or_else(failed);
                ConnectionReport {
                    message: access.redact(&report.message),
                    ..report
                }
            });
        Ok(tested.unwrap_or_else(failed))
    }

    /// A way to a saved source's service, outside any poll.
    pub fn access(&self, source: Source) -> Result<Access, PollError> {
        Access::new(source.into(), None, &self.0.secrets, self.0.stopped.clone())
    }

    /// Ends a running poll without waiting for it: it commits nothing after this.
    fn abandon_poll(&self, id: &SourceId) {
        if let Some(slot) = self.0.slots.lock().remove(id) {
            slot.cancel.request();
        }
    }
}

fn find(reader: &impl Read, id: &SourceId) -> Result<SourceRecord, SourceError> {
    RECORDS
        .get(reader, id)?
        .ok_or_else(|| SourceError::NotFound(id.to_owned()))
}

/// Records the id's site, and says whether that changed.
fn tie_to_site(
    transaction: &mut Transaction,
    checked: &Checked,
    same_site: bool,
) -> Result<bool, SourceError> {
    let id = &checked.source.id;
    let old_site = SourceFacts::of(transaction, id)?.site;
    if old_site == checked.site {
        return Ok(false);
    }
    if !same_site {
        if transaction.has_events_of(id)? {
            return Err(SourceError::Conflict(InvalidField::new(
                "baseUrl",
                format!(
                    "the id {id:?} has stored events from {old_site}, and another site's events \
                 could pass for duplicates of them. Use a new id, or add ?sameSite=true if the site \
                 has only moved."
                ),
            )));
        }
        forget_past(transaction, id)?;
    }
    SourceFacts::change(transaction, id, |it| it.site.clone_from(&checked.site))?;
    Ok(true)
}

fn forget_past(transaction: &mut Transaction, id: &SourceId) -> Result<(), StoreError> {
    DELETED.remove(transaction, id)?;
    ingest::forget_source(transaction, id)?;
    SourceFacts::forget(transaction, id)
}
