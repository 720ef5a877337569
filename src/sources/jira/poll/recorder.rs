//! Turns what was read into events and cursors, one issue after another.

use std::cell::Cell;
use std::time::Duration;

use super::cursors::{IssueCursor, STATUSES_KEY, Version, unread_key};
use super::reader::Reading;
use super::site_names::SiteNames;
use crate::event::Timestamp;
use crate::sources::jira::api::Api;
use crate::sources::jira::config::extra_field_settings;
use crate::sources::jira::extra_fields::{ExtraFields, Setting};
use crate::sources::jira::failure::{Failure, Result};
use crate::sources::jira::normalize::{Activity, Site, normalize};
use crate::sources::jira::statuses::StatusCategories;
use crate::sources::jira::wire::{Issue, Status};
use crate::sources::{Batch, Poll};

/// After this many issues that could not be reached, the network is taken to be down.
const MOST_UNREACHABLE: u32 = 5;

pub struct Recorder<'a> {
    poll: &'a Poll,
    api: &'a Api,
    /// Each configured project, and where its events begin.
    starts: Vec<(&'a str, Timestamp)>,
    /// Each configured project, and where its history ends.
    additions: Vec<(&'a str, Timestamp)>,
    settings: &'a [Setting],
    extra_fields: &'a ExtraFields,
    statuses: StatusCategories,
    site_names: SiteNames<'a>,
    has_looked_up_statuses: bool,
    issues_read: u64,
    unreachable: u32,
    /// How many issues a request has failed for. The checkpoint must not pass them.
    pub failures: u64,
}

/// The project whose search found the issues.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub project: &'a str,
    pub start: Timestamp,
    /// Set if each issue is to be ticked off, for the recheck of the listing after a walk that began then.
    pub walked_at: Option<Timestamp>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        poll: &'a Poll,
        api: &'a Api,
        projects: &'a [String],
        settings: &'a [Setting],
        extra_fields: &'a ExtraFields,
    ) -> Result<Self> {
        let starts = (projects.iter()).map(|key| Ok((key.as_str(), poll.start_of(key)?)));
        let additions = (projects.iter()).map(|key| Ok((key.as_str(), poll.added_on(key)?)));
        Ok(Self {
            additions: additions.collect::<Result<_>>()?,
            poll,
            api,
            starts: starts.collect::<Result<_>>()?,
            settings,
            extra_fields,
            statuses: poll.recall(STATUSES_KEY)?.unwrap_or_default(),
            site_names: SiteNames::new(poll, api),
            has_looked_up_statuses: false,
            issues_read: 0,
            unreachable: 0,
            failures: 0,
        })
    }

    pub fn record(&mut self, readings: Vec<Reading>, finder: Finder<'_>) -> Result<()> {
        let changed: Vec<&Issue> = (readings.iter())
            .filter_map(|reading| match reading {
                Reading::Changed(issue) => Some(&**issue),
                _ => None,
            })
            .collect();
        if !changed.is_empty() {
            if extra_field_settings(&self.poll.latest_record()?) != self.settings {
                return Err(Failure::Reconfigured);
            }
            self.look_up_statuses()?;
            self.learn_statuses(changed.iter().filter_map(|it| it.fields.status.as_ref()))?;
            let start = self
                .starts
                .iter()
                .fold(finder.start, |all, it| all.min(it.1));
            self.site_names
                .prepare(&changed, self.extra_fields, start)?;
        }
        self.issues_read += readings.len() as u64;
        for reading in readings {
            self.record_one(reading, finder)?;
        }
        let message = format!("Reading {}", finder.project);
        self.poll.progress(message, self.issues_read, None);
        Ok(())
    }

    /// Asks once a poll at most, and an idle poll need not ask at all.
    pub fn look_up_statuses(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_looked_up_statuses, true) {
            return Ok(());
        }
        match self.api.get::<Vec<Status>>(&["status"], &[]) {
            Ok(listed) => {
                self.site_names.list_statuses(&listed);
                self.learn_statuses(listed.iter())
            }
            Err(failure) if failure.ends_the_poll() => Err(failure),
            Err(failure) => {
                self.poll.warn(format!(
                    "The status look-up failed, so a status that is not known from before counts \
                     as done only if it is named Done, Closed or Resolved. {failure}"
                ));
                Ok(())
            }
        }
    }

    fn learn_statuses<'s>(&mut self, statuses: impl Iterator<Item = &'s Status>) -> Result<()> {
        let before = self.statuses.clone();
        statuses.for_each(|status| self.statuses.learn(status));
        if self.statuses != before {
            self.poll.remember(STATUSES_KEY, &self.statuses)?;
        }
        Ok(())
    }

    fn record_one(&mut self, reading: Reading, finder: Finder<'_>) -> Result<()> {
        match reading {
            Reading::Changed(issue) => self.submit(*issue, finder)?,
            Reading::Unchanged { id, .. } if finder.walked_at.is_some() => {
                let key = IssueCursor::key(&id);
                if let Some(mut cursor) = self.poll.recall::<IssueCursor>(&key)? {
                    cursor.walked_at = finder.walked_at;
                    self.poll.remember(key, &cursor)?;
                }
            }
            Reading::Unchanged { .. } | Reading::Gone => {}
            Reading::Unreadable { id, name, reason } => {
                let warning = format!("{name} cannot be read, and will be tried again. {reason}");
                self.poll.warn(warning);
                self.poll.remember(unread_key(finder.project, &id), &name)?;
            }
            Reading::Failed { name, failure } => {
                self.failures += 1;
                self.unreachable += u32::from(failure.is_unreachable());
                if self.unreachable >= MOST_UNREACHABLE {
                    return Err(failure);
                }
                self.poll.problem(format!("{name} was not read. {failure}"));
            }
        }
        Ok(())
    }

    fn submit(&self, issue: Issue, finder: Finder<'_>) -> Result<()> {
        let key = IssueCursor::key(issue.id.as_str());
        let known: Option<IssueCursor> = self.poll.recall(&key)?;
        let passed_over = known.as_ref().and_then(IssueCursor::passed_over);
        let (mut emitted, walked_at) = known
            .map(|it| (it.emitted, it.walked_at))
            .unwrap_or_default();
        let site = Site {
            url: &self.poll.access.source.base_url,
            statuses: &self.statuses,
            extra_fields: self.extra_fields,
            names: &self.site_names.names,
        };
        let version = Version::of(&issue);
        let history_before = Cell::new(Timestamp::MIN);
        let is_wanted = |activity: Activity<'_>| {
            // An issue that was moved spent its past in a project that may have its own start.
            let own = self.starts.iter().find(|it| it.0 == activity.project_key);
            let is_new = activity.at >= own.map_or(finder.start, |it| it.1)
                && emitted.insert(activity.id.to_owned());
            let was_read = passed_over
                .as_ref()
                .is_some_and(|it| it.contains(&activity.at));
            if is_new && (was_read || self.predates_its_project(&activity)) {
                let just_after = activity.at + Duration::from_millis(1);
                history_before.set(history_before.get().max(just_after));
            }
            is_new
        };
        let mut batch = Batch::new(finder.project, Vec::new());
        normalize(issue, &site, is_wanted, |event| {
            match event.timestamp < history_before.get() {
                true => self.poll.push_history(&mut batch, event),
                false => self.poll.push(&mut batch, event),
            }
        })?;
        let cursor = IssueCursor {
            start: finder.start,
            version,
            walked_at: finder.walked_at.or(walked_at),
            emitted,
            is_whole: true,
        };
        let batch = batch.remember(key, &cursor)?;
        Ok(self.poll.submit(batch)?)
    }

    /// Whether it happened in a project that the source was given only later.
    fn predates_its_project(&self, activity: &Activity<'_>) -> bool {
        (self.additions.iter()).any(|it| it.0 == activity.project_key && activity.at < it.1)
    }
}
