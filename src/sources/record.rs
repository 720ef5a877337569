//! A source as it is stored: its settings, and when each part of them began to apply.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Source;
use super::source::Checked;
use crate::base::{ClockReading, SeenVersion};
use crate::event::Timestamp;
use crate::store::{Documents, RetentionSetting, SourceFacts, Table};

pub(super) const RECORDS: Documents<SourceRecord> = Documents::new(Table::named("sources"));

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceRecord {
    pub source: Source,
    /// As [`Cutoff::is_local`], for `source.ingest_from`.
    ingest_from_is_local: bool,
    /// By the scope's name in lower case.
    scopes: BTreeMap<String, ScopeRecord>,
    /// Oldest first.
    earlier_configurations: Vec<EarlierConfiguration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScopeRecord {
    added: Cutoff,
    /// Set on a scope added later, until `ingestFrom` is moved earlier.
    starts_when_added: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct EarlierConfiguration {
    until: Cutoff,
    configuration: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cutoff {
    at: Timestamp,
    /// Read from this machine's clock, and not yet compared with the server's.
    is_local: bool,
}

impl SourceRecord {
    pub(super) fn new(checked: Checked, now: Timestamp) -> Self {
        let scope = ScopeRecord {
            added: Cutoff {
                at: now,
                is_local: true,
            },
            starts_when_added: false,
        };
        let ingest_from = checked.source.ingest_from;
        Self {
            source: checked
                .source
                .into_source(ingest_from.unwrap_or(now), now, now),
            ingest_from_is_local: ingest_from.is_none(),
            scopes: checked
                .scopes
                .iter()
                .map(|name| (name.to_lowercase(), scope))
                .collect(),
            earlier_configurations: Vec::new(),
        }
    }

    /// Takes one name swapped for another as a correction: the new name keeps the old one's start.
    pub(super) fn carry_over_corrected_scope(&mut self, checked: &Checked) {
        let names: Vec<_> = checked.scopes.iter().map(|it| it.to_lowercase()).collect();
        let (old_names, new_names) = (self.scopes.keys().cloned(), names.iter());
        let removed: Vec<_> = old_names.filter(|it| !names.contains(it)).collect();
        let added: Vec<_> = new_names.filter(|it| self.scope(it).is_none()).collect();
        if let ([removed], [added]) = (removed.as_slice(), added.as_slice())
            && let Some(scope) = self.scopes.remove(removed)
        {
            self.scopes.insert((*added).clone(), scope);
        }
    }

    pub(super) fn edited(mut self, checked: Checked, now: Timestamp) -> Self {
        let old = self.source;
        let ingest_from = checked.source.ingest_from.unwrap_or(old.ingest_from);
        let cutoff = Cutoff {
            at: now,
            is_local: true,
        };
        let scopes = checked.scopes.iter().map(|name| {
            let name = name.to_lowercase();
            let new = ScopeRecord {
                added: cutoff,
                starts_when_added: true,
            };
            let mut scope = self.scopes.get(&name).copied().unwrap_or(new);
            scope.starts_when_added &= ingest_from >= old.ingest_from;
            (name, scope)
        });
        let scopes = scopes.collect();
        if checked.source.configuration != old.configuration {
            let configuration = old.configuration;
            self.earlier_configurations.push(EarlierConfiguration {
                until: cutoff,
                configuration,
            });
        }
        Self {
            source: checked.source.into_source(
                ingest_from,
                old.created_on,
                SeenVersion::next(Some(old.modified_on), now),
            ),
            ingest_from_is_local: self.ingest_from_is_local && ingest_from == old.ingest_from,
            scopes,
            earlier_configurations: self.earlier_configurations,
        }
    }

    /// Places each cut-off that came from this machine's clock on the server's, once. They were
    /// all made before `reading`, and after the reading `before`.
    pub(super) fn correct_clock(&mut self, reading: ClockReading, before: Option<ClockReading>) {
        let correct = |at: &mut Timestamp, is_local: &mut bool| {
            if std::mem::take(is_local) {
                *at = reading.place(*at, before);
            }
        };
        correct(&mut self.source.ingest_from, &mut self.ingest_from_is_local);
        let added = self.scopes.values_mut().map(|scope| &mut scope.added);
        let replaced = self
            .earlier_configurations
            .iter_mut()
            .map(|it| &mut it.until);
        for cutoff in added.chain(replaced) {
            correct(&mut cutoff.at, &mut cutoff.is_local);
        }
    }

    /// Where a scope's events begin, retention aside.
    pub fn start_of(&self, scope: &str) -> Timestamp {
        let added = self.scope(scope).filter(|it| it.starts_when_added);
        let start = added
            .map_or(Timestamp::MIN, |it| it.added.at)
            .max(self.source.ingest_from);
        self.round_down(start)
    }

    /// Where a poll at `server_now` begins to read a scope. History that retention would remove at
    /// once is not read. What happened after the scope was added always is, since it must be routed.
    pub fn read_from(
        &self,
        scope: &str,
        facts: &SourceFacts,
        retention: RetentionSetting,
        server_now: Timestamp,
    ) -> Timestamp {
        let kept_from = retention
            .cutoff(server_now)
            .map(|it| it.min(self.added_on(scope)));
        (kept_from.into_iter().chain(facts.purged_before)).fold(self.start_of(scope), Ord::max)
    }

    /// A scope's events dated before this are history. One that is not configured, such as the
    /// project that an issue came from, counts as added with the first.
    pub fn added_on(&self, scope: &str) -> Timestamp {
        let first = || self.scopes.values().map(|it| it.added.at).min();
        let added = self.scope(scope).map(|it| it.added.at).or_else(first);
        self.round_down(added.unwrap_or(self.source.created_on))
    }

    /// Each earlier `configuration` with the moment that it was replaced, oldest first.
    pub fn earlier_configurations(&self) -> impl Iterator<Item = (Timestamp, &Value)> {
        self.earlier_configurations
            .iter()
            .map(|it| (it.until.at, &it.configuration))
    }

    /// Takes over what a deleted source of the same id knew, as the events that it left depend on it.
    pub(super) fn succeed(&mut self, deleted: Self) {
        self.earlier_configurations = deleted.earlier_configurations;
        if deleted.source.configuration != self.source.configuration {
            self.earlier_configurations.push(EarlierConfiguration {
                until: Cutoff {
                    at: self.source.created_on,
                    is_local: true,
                },
                configuration: deleted.source.configuration,
            });
        }
    }

    fn scope(&self, name: &str) -> Option<&ScopeRecord> {
        self.scopes.get(&name.to_lowercase())
    }

    fn round_down(&self, cutoff: Timestamp) -> Timestamp {
        let step = self.source.source_type.connector().time_step_millis();
        Timestamp::from_millis(cutoff.as_millis().div_euclid(step) * step)
    }
}
