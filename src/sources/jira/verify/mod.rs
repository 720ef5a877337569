//! Reads Jira's raw activity again, and compares it with the store.
//!
//! It shares the HTTP calls with polling, and nothing of `history` or `normalize`.

mod compare;
mod expected;
mod names;
mod parent;
mod raw;
mod snapshot;
mod stored;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde_json::value::RawValue;

use self::compare::{Findings, Window, compare};
use self::expected::{Rules, field_of};
use self::raw::Issue;
use self::stored::{Stored, StoredIssue};
use super::api::Api;
use super::config::{Config, extra_field_settings};
use super::failure::{Failure, Result, if_visible};
use super::poll::OVERLAP;
use super::poll::cursors::Coverage;
use super::projects;
use super::search::{Detail, Query};
use super::wire::Identity;
use crate::event::Timestamp;
use crate::ingest;
use crate::sources::verify_report::{DifferenceKind, UnverifiableReason};
use crate::sources::{Access, PollError, SourceRecord, SourceType, VerifyReport};
use crate::store::{RetentionSetting, SourceFacts, Store};

pub fn verify(
    access: &Access,
    record: &SourceRecord,
    store: &Store,
) -> Result<VerifyReport, PollError> {
    let report = Verifier::prepare(access, record, store).and_then(|it| it.run());
    Ok(report?)
}

struct Verifier<'a> {
    access: &'a Access,
    store: &'a Store,
    api: Api,
    projects: Vec<Project>,
    rules: Rules,
}

struct Project {
    /// As configured.
    key: String,
    /// Another, if it was renamed.
    current_key: String,
    start: Timestamp,
    /// Polls were bound to see what happened before this.
    polled_until: Timestamp,
}

impl<'a> Verifier<'a> {
    fn prepare(access: &'a Access, record: &SourceRecord, store: &'a Store) -> Result<Self> {
        let config = Config::of(&access.source).map_err(Failure::other)?;
        let api = Api::new(access, &config)?;
        api.myself()?;
        let source_id = &access.source.id;
        let facts = SourceFacts::of(&store.read()?, source_id)?;
        let retention = RetentionSetting::of(&store.read()?)?;
        let mut watched = Vec::new();
        for key in config.projects {
            let found = projects::find(&api, &key)?;
            let found = found.ok_or_else(|| Failure::other(projects::explain_hidden(&key)))?;
            let covered: Option<Coverage> = ingest::recall(store, source_id, &Coverage::key(&key))?;
            watched.push(Project {
                current_key: found.key.as_str().to_owned(),
                start: (record.read_from(&key, &facts, retention, access.server_now()))
                    .max(facts.whole_from().unwrap_or(Timestamp::MIN)),
                polled_until: covered.map_or(access.server_now(), |it| it.checkpoint) - OVERLAP,
                key,
            });
        }
        let rules = Rules {
            done_statuses: raw::done_statuses(&api)?,
            fields: api.fields()?,
            settings: extra_field_settings(record),
        };
        Ok(Self {
            access,
            store,
            api,
            projects: watched,
            rules,
        })
    }

    /// The store is read after the checkpoints and before Jira, so a poll may run meanwhile.
    fn run(&self) -> Result<VerifyReport> {
        let source_id = &self.access.source.id;
        let mut report = VerifyReport {
            event_source_id: source_id.clone(),
            ..VerifyReport::default()
        };
        let mut unchecked = stored::by_issue(self.store, source_id, |head| {
            (self.project(&head.partition.scope)).is_some_and(|it| head.timestamp >= it.start)
        })?;
        self.check_searched(&mut unchecked, &mut report)?;
        for (id, issue) in unchecked.into_iter().filter(|(_, it)| it.is_wanted) {
            let events = issue.load(self.store)?;
            let findings = self.check_unsearched(&id, &events)?;
            add_to(&mut report, findings, &events);
        }
        self.api.confirm_token()?;
        Ok(report.conclude(SourceType::Jira))
    }

    fn check_searched(
        &self,
        unchecked: &mut BTreeMap<String, StoredIssue>,
        report: &mut VerifyReport,
    ) -> Result<()> {
        let mut checked = HashSet::new();
        for project in &self.projects {
            let query = Query {
                project: &project.key,
                updated_since: project.start - OVERLAP,
                created_since: None,
                detail: Detail::Whole(raw::FIELDS),
            };
            for page in query.pages(&self.api) {
                let page = page?;
                for mut hit in page.hits {
                    let identity = Identity::of(&hit);
                    let id = identity.id.as_str();
                    if !checked.insert(id.to_owned()) {
                        continue;
                    }
                    if page.is_bare {
                        hit = self.api.issue(id, raw::FIELDS)?;
                    }
                    let events = unchecked.remove(id).unwrap_or_default().load(self.store)?;
                    let mut findings = self.check(&hit, &events, Some(project))?;
                    // Search may show an older issue than a poll has seen.
                    if findings
                        .differences
                        .iter()
                        .any(|it| it.source_event_id.is_some())
                        && let Some(current) = if_visible(self.api.issue(id, raw::FIELDS))?
                    {
                        findings = self.check(&current, &events, Some(project))?;
                    }
                    add_to(report, findings, &events);
                }
            }
        }
        Ok(())
    }

    /// For an issue that has stored events and that search did not find.
    fn check_unsearched(&self, id: &str, events: &[Stored]) -> Result<Findings> {
        if !id.is_empty()
            && let Some(current) = if_visible(self.api.issue(id, raw::FIELDS))?
        {
            return self.check(&current, events, None);
        }
        let mut findings = Findings::default();
        for event in events {
            if id.is_empty() {
                let detail = "it names no issue in sourceData.jiraId".to_owned();
                findings.add(
                    DifferenceKind::Unexpected,
                    event.id_parts().0,
                    event,
                    detail,
                );
            } else {
                findings.add_unverifiable(event, UnverifiableReason::DeletedIssue);
            }
        }
        Ok(findings)
    }

    fn check(
        &self,
        json: &RawValue,
        events: &[Stored],
        found_in: Option<&Project>,
    ) -> Result<Findings> {
        match Issue::read(&self.api, json) {
            Ok(mut issue) => {
                issue.names = names::of(&issue, self.store, &self.access.source.id)?;
                let window = self.window(&issue, found_in);
                Ok(compare(&issue, events, &self.rules, &window))
            }
            Err(Failure::Shape(reason)) => {
                let mut findings = Findings::default();
                let detail = format!("what Jira sends of it cannot be read: {reason}");
                findings.add_missing(Identity::of(json).name(), detail);
                Ok(findings)
            }
            Err(failure) => Err(failure),
        }
    }

    fn window(&self, issue: &Issue, found_in: Option<&Project>) -> Window {
        let named = issue.fields.project.as_ref();
        let Some(project) = found_in.or_else(|| self.project(named?.key.get()?)) else {
            // It has left the source's projects, and with that the reach of every poll.
            return Window {
                start: Timestamp::MAX,
                recent: Timestamp::MAX..Timestamp::MAX,
            };
        };
        let mut start = project.start;
        let mut recent: Range<Timestamp> = project.polled_until..self.access.server_now() + OVERLAP;
        for entry in issue.entries() {
            for moved in entry.items.iter().filter(|it| field_of(it) == "key") {
                let earlier = moved.from_string.as_str().split('-').next();
                let earlier = earlier.and_then(|key| self.project(key));
                start = start.max(earlier.map_or(start, |it| it.start));
                // It has only just come within reach, with all of its past.
                if entry.created.is_some_and(|it| recent.contains(&it.0)) {
                    recent.start = Timestamp::MIN;
                }
            }
        }
        Window { start, recent }
    }

    fn project(&self, key: &str) -> Option<&Project> {
        (self.projects.iter()).find(|it| it.key.eq_ignore_ascii_case(key) || it.current_key == key)
    }
}

fn add_to(report: &mut VerifyReport, mut findings: Findings, events: &[Stored]) {
    for event in events {
        if let Some(error) = event.text("/validationErrors/0") {
            let detail = format!("it failed validation: {error}");
            findings.add(DifferenceKind::Invalid, event.id_parts().0, event, detail);
        }
    }
    report.issues_checked += 1;
    report.events_checked += events.len() as u64;
    report.too_recent += findings.too_recent;
    for difference in findings.differences {
        report.add_difference(difference);
    }
    for event in findings.unverifiable {
        report.add_unverifiable(event);
    }
    for field in findings.ignored {
        report.add_ignored(field);
    }
}
