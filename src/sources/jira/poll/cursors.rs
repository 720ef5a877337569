//! What polls remember, and under which keys. These shapes are part of the store's format.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::event::Timestamp;
use crate::sources::jira::spelling::Thing;
use crate::sources::jira::wire::Issue;

pub const STATUSES_KEY: &str = "statuses";

/// How far a project has been read. Every time is by Jira's clock.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// Events before this were not wanted.
    pub start: Timestamp,
    pub checkpoint: Timestamp,
    pub swept_at: Timestamp,
}

impl Coverage {
    pub fn key(project: &str) -> String {
        format!("project/{project}")
    }
}

/// A walk through a project's changed issues. It is kept while it has pages left, to be resumed.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Walk {
    /// Events before this are not wanted.
    pub start: Timestamp,
    pub began_at: Timestamp,
    pub updated_since: Timestamp,
    /// The creation time of the last issue so far.
    pub reached: Option<Timestamp>,
}

impl Walk {
    pub fn key(project: &str) -> String {
        format!("walk/{project}")
    }
}

/// Kept by the issue's numeric id, which outlasts moves and the renaming of projects.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssueCursor {
    /// Events before this were not wanted.
    pub start: Timestamp,
    pub version: Version,
    /// When the last walk of several pages that came by it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walked_at: Option<Timestamp>,
    /// The activities that have given their events.
    pub emitted: BTreeSet<String>,
    /// False if version 0.1.0 wrote it, which passed over most changes of parent.
    #[serde(default)]
    pub is_whole: bool,
}

impl IssueCursor {
    pub fn key(id: &str) -> String {
        format!("issue/{id}")
    }

    /// The times of the activities that were read, and may yet have given no events.
    pub fn passed_over(&self) -> Option<RangeInclusive<Timestamp>> {
        (!self.is_whole).then_some(self.start..=self.version.updated)
    }

    /// Whether reading that version for events from `start` on could give nothing new.
    pub fn covers(&self, version: Version, start: Timestamp) -> bool {
        self.start <= start
            && version.updated <= self.version.updated
            && version.entries <= self.version.entries
            && version.commented <= self.version.commented
    }
}

/// `updated` alone would not do: a comment's edit may leave it as it was, and a search hit's
/// changelog may be from another moment than its fields.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Version {
    pub updated: Timestamp,
    pub entries: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commented: Option<Timestamp>,
}

impl Version {
    pub fn of(issue: &Issue) -> Self {
        let total = issue.changelog.as_ref().map_or(0, |it| it.total);
        let comments = issue.comments().iter();
        Self {
            updated: issue.updated(),
            entries: total.max(issue.entries().len()),
            commented: comments.map(|it| it.updated.unwrap_or(it.created).0).max(),
        }
    }
}

/// What a status, a version, a user or the like has been called when polls saw it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KnownNames {
    /// Oldest first. `verify` needs the earlier ones, which stored events still bear.
    pub names: Vec<String>,
    pub checked_at: Timestamp,
}

impl KnownNames {
    const MOST: usize = 50;

    pub fn key(thing: &Thing) -> String {
        format!("name/{thing}")
    }

    /// Makes it the latest name, and says whether it was not that already.
    pub fn add(&mut self, name: String) -> bool {
        let is_news = self.names.last() != Some(&name);
        self.names.retain(|it| *it != name);
        self.names.push(name);
        self.names
            .drain(..self.names.len().saturating_sub(Self::MOST));
        is_news
    }
}

/// Marks an issue that could not be read. Its value is the issue's key.
pub fn unread_key(project: &str, id: &str) -> String {
    format!("unread/{project}/{id}")
}
