//! Walks a list that has its newest rows first, down to where the last walk began.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use super::repository::RepositoryPoll;
use crate::event::Timestamp;
use crate::sources::github::client::{Failure, Fetched};
use crate::sources::github::wire::Rows;

/// A row may show up this long after its own time.
const OVERLAP: Duration = Duration::from_mins(15);

pub struct List<'a, T> {
    /// Also its key in memory.
    pub path: &'a str,
    pub role: Role,
    pub time_of: fn(&T) -> Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Events are lost unless every row is seen.
    Essential,
    /// It only points at items, so GitHub's cap on its length may end it.
    Hint,
    /// It is read whole, once.
    Baseline,
}

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Position {
    /// What the walks so far were for.
    since: Option<Timestamp>,
    /// The start of the last walk that ended. Nothing else moves it.
    covered: Option<Start>,
    interrupted: Option<Underway>,
}

/// What a walk's first page showed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Start {
    newest: Timestamp,
    etag: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Underway {
    start: Start,
    next: String,
    is_second_pass: bool,
}

/// Hands `visit` each row that may be new, with the time of its response, and some that are not.
/// What `visit` submits is durable before the walk's position is.
pub fn walk<T: DeserializeOwned>(
    repository: &RepositoryPoll<'_>,
    list: &List<'_, T>,
    visit: impl FnMut(T, Timestamp) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let key = repository.key(format_args!("list{}", list.path));
    let saved: Position = repository.poll.recall(&key)?.unwrap_or_default();
    if list.role == Role::Baseline && saved.covered.is_some() {
        return Ok(());
    }
    let since = match list.role {
        Role::Baseline => Timestamp::MIN,
        _ => repository.since,
    };
    let mut position = match saved.since {
        Some(before) if since < before => Position::default(),
        _ => saved.clone(),
    };
    position.since = Some(since);
    let mut walk = Walk {
        repository,
        list,
        visit,
        key,
        since,
        saved,
        position,
        rows: 0,
    };
    let outcome = walk.run();
    if !matches!(outcome, Err(Failure::Fatal(_))) {
        // A page that keeps failing must not hide the first one.
        walk.position.interrupted = None;
        walk.save()?;
    }
    outcome
}

struct Walk<'a, T, Visit> {
    repository: &'a RepositoryPoll<'a>,
    list: &'a List<'a, T>,
    visit: Visit,
    key: String,
    since: Timestamp,
    saved: Position,
    position: Position,
    rows: u64,
}

impl<T: DeserializeOwned, Visit: FnMut(T, Timestamp) -> Result<(), Failure>> Walk<'_, T, Visit> {
    fn run(&mut self) -> Result<(), Failure> {
        if self.position.interrupted.is_some() {
            self.finish()?;
            if self.list.role == Role::Baseline {
                return Ok(());
            }
        }
        let etag = (self.position.covered.as_ref()).and_then(|start| start.etag.clone());
        self.begin(etag.as_deref(), false)?;
        self.finish()
    }

    fn begin(&mut self, etag: Option<&str>, is_second_pass: bool) -> Result<(), Failure> {
        let url = self.repository.url(self.list.path)?;
        let Some(page) = self.repository.client.get_if_changed(&url, etag)? else {
            return Ok(());
        };
        let newest = self.times(&page).max().unwrap_or(Timestamp::MIN);
        let start = Start {
            // An imported row can be dated in the future.
            newest: newest.min(page.seen_at),
            etag: page.etag.clone(),
        };
        match self.take_in(page)? {
            Some(next) => {
                self.position.interrupted = Some(Underway {
                    start,
                    next: next.into(),
                    is_second_pass,
                });
            }
            None => self.position.covered = Some(start),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Failure> {
        while let Some(mut underway) = self.position.interrupted.clone() {
            self.save()?;
            let url = Url::parse(&underway.next)?;
            let is_essential = self.list.role == Role::Essential;
            let next = match self.repository.client.get(&url) {
                Err(failure) if failure.status() == Some(422) && !is_essential => None,
                page => self.take_in(page?)?,
            };
            self.position.interrupted = None;
            match next {
                Some(next) if next == url => {
                    let path = url.path();
                    return Err(Failure::other(format!("A page of {path} links to itself.")));
                }
                Some(next) => {
                    underway.next = next.into();
                    self.position.interrupted = Some(underway);
                }
                // A row deleted meanwhile would have moved another onto a page already read.
                None if is_essential && is_by_offset(&url) && !underway.is_second_pass => {
                    self.begin(None, true)?;
                }
                None => self.position.covered = Some(underway.start),
            }
        }
        Ok(())
    }

    /// Gives the next page, if that is needed.
    fn take_in(&mut self, page: Fetched<Rows<T>>) -> Result<Option<Url>, Failure> {
        let covered = self.position.covered.as_ref();
        let floor = covered.map_or(self.since, |it| (it.newest - OVERLAP).max(self.since));
        let has_reached_floor = self.times(&page).last().is_some_and(|time| time < floor);
        self.repository.warn_of_unreadable(&page);
        self.rows += page.body.count() as u64;
        (self.repository).progress("looking for changes", self.rows, None);
        for row in page.body.readable {
            (self.visit)(row, page.seen_at)?;
        }
        Ok(page.next.filter(|_| !has_reached_floor))
    }

    fn times(&self, page: &Fetched<Rows<T>>) -> impl Iterator<Item = Timestamp> {
        page.body.readable.iter().filter_map(self.list.time_of)
    }

    fn save(&mut self) -> Result<(), Failure> {
        if self.position != self.saved {
            self.repository.poll.remember(&self.key, &self.position)?;
            self.saved = self.position.clone();
        }
        Ok(())
    }
}

fn is_by_offset(page: &Url) -> bool {
    (page.query_pairs()).all(|(name, _)| name != "after" && name != "before")
}
