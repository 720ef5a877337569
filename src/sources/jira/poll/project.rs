//! One project's part of a poll: which issues to read, and how far that moves its checkpoint.

use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::OVERLAP;
use super::cursors::{Coverage, IssueCursor, Walk, unread_key};
use super::pipeline::in_order;
use super::reader::{Reader, Reading};
use super::recorder::{Finder, Recorder};
use crate::event::Timestamp;
use crate::sources::jira::failure::Result;
use crate::sources::jira::search::{Detail, Page, Query};
use crate::sources::jira::wire::{self, Identity, Instant, Text};
use crate::sources::{Batch, Trigger};

const SWEEP_EVERY: Duration = Duration::from_hours(1);
/// How far a sweep reaches behind the one before it.
const SWEEP_OVERLAP: Duration = Duration::from_hours(24);
/// Of the issues that could not be read. A sweep tries them all.
const MOST_RETRIES: usize = 20;

pub struct ProjectPoll<'a, 'poll> {
    reader: &'a Reader<'poll>,
    recorder: &'a mut Recorder<'poll>,
    finder: Finder<'a>,
    /// When the poll began, by Jira's clock.
    now: Timestamp,
}

/// A hit of a search that asks for no more than `updated`.
#[derive(Deserialize)]
struct Listing {
    id: Text,
    #[serde(default)]
    key: Text,
    fields: Option<ListedFields>,
}

#[derive(Deserialize)]
struct ListedFields {
    updated: Option<Instant>,
}

impl<'a, 'poll> ProjectPoll<'a, 'poll> {
    pub fn new(
        reader: &'a Reader<'poll>,
        recorder: &'a mut Recorder<'poll>,
        project: &'a str,
        now: Timestamp,
    ) -> Result<Self> {
        let finder = Finder {
            project,
            start: reader.poll.start_of(project)?,
            walked_at: None,
        };
        Ok(Self {
            reader,
            recorder,
            finder,
            now,
        })
    }

    /// Submits the project's events. Gives the batch that moves its checkpoint, unless an issue
    /// failed. That batch is only true if the account could see the project.
    pub fn run(mut self) -> Result<Option<Batch>> {
        let (poll, now) = (self.reader.poll, self.now);
        let Finder { project, start, .. } = self.finder;
        let failures = self.recorder.failures;
        // Once `ingestFrom` has moved earlier, what was covered says nothing of the gap.
        let covered = poll.recall::<Coverage>(&Coverage::key(project))?;
        let covered = covered.filter(|it| it.start <= start);
        let unfinished = poll.recall::<Walk>(&Walk::key(project))?;
        let unfinished = unfinished.filter(|it| it.start <= start);

        // A first walk reads everything, and so counts as a sweep.
        let first_walk = unfinished.map_or(now, |it| it.began_at);
        let last_sweep = covered.map_or(first_walk, |it| it.swept_at);
        let is_sweeping = poll.trigger == (Trigger::Request { sweep: true })
            || !(last_sweep..last_sweep + SWEEP_EVERY).contains(&now)
            || now.since(covered.map_or(first_walk, |it| it.checkpoint)) > OVERLAP;
        if is_sweeping || covered.is_none() {
            self.recorder.look_up_statuses()?;
        }

        let gone = self.retry_unread(if is_sweeping {
            usize::MAX
        } else {
            MOST_RETRIES
        })?;
        self.catch_up(covered.map(|it| it.checkpoint), unfinished)?;
        if is_sweeping {
            self.sweep((last_sweep.min(now) - SWEEP_OVERLAP).max(start - OVERLAP))?;
        }

        if self.recorder.failures > failures {
            return Ok(None);
        }
        let coverage = Coverage {
            start,
            checkpoint: now,
            swept_at: if is_sweeping { now } else { last_sweep },
        };
        let batch = Batch::default().remember(Coverage::key(project), &coverage)?;
        let batch = batch.forget(Walk::key(project));
        Ok(Some(gone.into_iter().fold(batch, |it, key| it.forget(key))))
    }

    fn catch_up(&mut self, checkpoint: Option<Timestamp>, unfinished: Option<Walk>) -> Result<()> {
        let (start, now) = (self.finder.start, self.now);
        let walk_from = |checkpoint: Option<Timestamp>| Walk {
            start,
            began_at: now,
            updated_since: checkpoint.map_or(start, |it| it.min(now).max(start)) - OVERLAP,
            reached: None,
        };
        let Some(unfinished) = unfinished else {
            return self.walk(walk_from(checkpoint), true);
        };
        let resumed = Walk {
            start,
            ..unfinished
        };
        match self.walk(resumed, true) {
            // The issues that it had passed may have changed since it began.
            Ok(()) => self.walk(walk_from(Some(resumed.began_at)), false),
            // A query that Jira refuses must not be resumed for ever.
            Err(failure) if failure.status() == Some(400) => self.walk(walk_from(checkpoint), true),
            Err(failure) => Err(failure),
        }
    }

    /// Reads every issue that was updated since. If it `keeps_place`, a later poll can resume it.
    fn walk(&mut self, mut walk: Walk, keeps_place: bool) -> Result<()> {
        let (reader, start) = (self.reader, walk.start);
        let query = Query {
            project: self.finder.project,
            updated_since: walk.updated_since,
            created_since: walk.reached,
            detail: Detail::Whole(&reader.fields),
        };
        let read = |page: Page| {
            let readings = page.hits.into_iter().map(|hit| {
                if !page.is_bare {
                    return reader.read(&hit, start);
                }
                let identity = Identity::of(&hit);
                reader.fetch(identity.id.as_str(), identity.name(), start)
            });
            Ok((readings.collect::<Result<Vec<_>>>()?, page.has_more))
        };
        let mut has_pages = walk.reached.is_some();
        in_order(query.pages(reader.api), read, |(readings, has_more)| {
            has_pages |= has_more;
            let last_created = readings.iter().rev().find_map(Reading::created);
            let finder = Finder {
                walked_at: has_pages.then_some(walk.began_at),
                ..self.finder
            };
            self.recorder.record(readings, finder)?;
            if keeps_place && has_pages && last_created.is_some() {
                walk.reached = last_created;
                reader.poll.remember(Walk::key(finder.project), &walk)?;
            }
            Ok(())
        })?;
        if has_pages {
            self.recheck_listing(walk)?;
        }
        Ok(())
    }

    /// Reads the issues that a walk should have come by and did not. An issue that leaves the
    /// project between two pages makes another slip back onto the page that was already read.
    fn recheck_listing(&mut self, walk: Walk) -> Result<()> {
        let finder = Finder {
            walked_at: Some(walk.began_at),
            ..self.finder
        };
        self.read_listed(finder, walk.updated_since, Detail::Key, |_, cursor| {
            cursor.walked_at >= finder.walked_at
        })
    }

    /// Reads the issues whose changes search showed too late for the overlap.
    fn sweep(&mut self, since: Timestamp) -> Result<()> {
        self.read_listed(self.finder, since, Detail::Updated, |listing, cursor| {
            let updated = listing.fields.as_ref().and_then(|it| it.updated);
            updated.is_some_and(|it| it.0 <= cursor.version.updated)
        })
    }

    /// Lists the issues that were updated since, and reads each whose cursor is not current.
    fn read_listed(
        &mut self,
        finder: Finder<'_>,
        updated_since: Timestamp,
        detail: Detail<'_>,
        is_current: impl Fn(&Listing, &IssueCursor) -> bool + Sync,
    ) -> Result<()> {
        let (reader, poll) = (self.reader, self.reader.poll);
        let if_due = |hit: &RawValue| -> Result<Option<Listing>> {
            // The walk names an issue that is as broken as this.
            let Ok(listing) = wire::parse::<Listing>(hit.get()) else {
                return Ok(None);
            };
            let id = listing.id.as_str();
            let cursor = poll.recall::<IssueCursor>(&IssueCursor::key(id))?;
            let is_done = cursor
                .is_some_and(|it| it.start <= finder.start && is_current(&listing, &it))
                || (poll.recall::<String>(&unread_key(finder.project, id))?).is_some();
            Ok((!is_done).then_some(listing))
        };
        let query = Query {
            project: finder.project,
            updated_since,
            created_since: None,
            detail,
        };
        let due = query.pages(reader.api).flat_map(|page| match page {
            Ok(page) => (page.hits.iter())
                .filter_map(|hit| if_due(hit).transpose())
                .collect(),
            Err(failure) => vec![Err(failure)],
        });
        let fetch = |Listing { id, key, .. }: Listing| {
            let unnamed = format!("The issue with the id {}", id.as_str());
            reader.fetch(id.as_str(), key.get().unwrap_or(&unnamed), finder.start)
        };
        in_order(due, fetch, |reading| {
            self.recorder.record(vec![reading], finder)
        })
    }

    /// Tries the issues that earlier polls could not read. Gives the cursor keys of those that are
    /// gone, which proves them deleted only if the project itself is still to be seen.
    fn retry_unread(&mut self, most: usize) -> Result<Vec<String>> {
        let (reader, finder) = (self.reader, self.finder);
        let prefix = unread_key(finder.project, "");
        let mut gone = Vec::new();
        for (key, name) in reader.poll.recall_many::<String>(&prefix, None, most)? {
            let reading = reader.fetch(&key[prefix.len()..], &name, finder.start)?;
            let (is_read, is_gone) = (
                reading.created().is_some(),
                matches!(reading, Reading::Gone),
            );
            self.recorder.record(vec![reading], finder)?;
            if is_read {
                reader.poll.submit(Batch::default().forget(key))?;
            } else if is_gone {
                gone.push(key);
            }
        }
        Ok(gone)
    }
}
