//! One repository within one poll: finding it, and its part of the source's cursors.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::Display;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use url::Url;

use super::arrivals::{self, NumberMark};
use crate::event::{NewEvent, Timestamp};
use crate::sources::github::client::{Client, Failure, Fetched, Page};
use crate::sources::github::connection::explain_missing_repository;
use crate::sources::github::normalize::Context;
use crate::sources::github::wire::Repository;
use crate::sources::{Batch, Poll, Trigger};

const RECALLED_AT_ONCE: usize = 100;

pub struct RepositoryPoll<'a> {
    pub poll: &'a Poll,
    pub client: &'a Client<'a>,
    /// No earlier event is wanted.
    pub since: Timestamp,
    /// The items that are settling and that this poll has looked at already.
    pub just_checked: RefCell<HashSet<u64>>,
    pub number_mark: Option<NumberMark>,
    /// Of the items in the lists that this poll has read.
    pub highest_number_listed: Cell<u64>,
    /// What a request has shown, where the repository does not say.
    has_pulls: Cell<Option<bool>>,
    /// As configured.
    name: &'a str,
    known: KnownRepository,
}

/// A configured name stays tied to the repository that it first found, as a name can be reused.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct KnownRepository {
    repository: Repository,
    etag: Option<String>,
    first_polled_at: Timestamp,
}

impl<'a> RepositoryPoll<'a> {
    pub fn open(poll: &'a Poll, client: &'a Client<'a>, name: &'a str) -> Result<Self, Failure> {
        let key = format!("repository/{}", name.to_lowercase());
        let before = poll.recall::<KnownRepository>(&key)?;
        let known = find(client, name, before.as_ref()).map_err(explain_missing_repository)?;
        if before.as_ref() != Some(&known) {
            poll.remember(key, &known)?;
        }
        Ok(Self {
            number_mark: poll.recall(&format!("{}/{}", known.repository.id, arrivals::KEY))?,
            highest_number_listed: Cell::default(),
            has_pulls: Cell::new(known.repository.has_pull_requests),
            since: poll.start_of(name)?,
            just_checked: RefCell::default(),
            poll,
            client,
            name,
            known,
        })
    }

    pub fn id(&self) -> u64 {
        self.known.repository.id
    }

    /// When it was last added to the source.
    pub fn added_on(&self) -> Result<Timestamp, Failure> {
        Ok(self.poll.added_on(self.name)?)
    }

    pub fn has_issues(&self) -> bool {
        self.known.repository.has_issues != Some(false)
    }

    /// Whether the repository itself says that pull requests are turned off.
    pub fn disowns_pulls(&self) -> bool {
        self.known.repository.has_pull_requests == Some(false)
    }

    /// Whether pull requests are turned on. Finding out may take a request, once in a poll.
    pub fn has_pulls(&self) -> Result<bool, Failure> {
        if let Some(known) = self.has_pulls.get() {
            return Ok(known);
        }
        let has_pulls = match self
            .client
            .get::<IgnoredAny>(&self.url("/pulls?per_page=1")?)
        {
            Ok(_) => true,
            // Every list answers so once the token has lost the whole repository.
            Err(failure) if failure.is_absence() => {
                let itself = self.url("")?;
                let etag = self.known.etag.as_deref();
                self.client.get_if_changed::<IgnoredAny>(&itself, etag)?;
                false
            }
            Err(failure) => return Err(failure),
        };
        self.has_pulls.set(Some(has_pulls));
        Ok(has_pulls)
    }

    /// Whether pull requests, or else issues, are turned on.
    pub fn has_items(&self, are_pulls: bool) -> Result<bool, Failure> {
        if are_pulls {
            self.has_pulls()
        } else {
            Ok(self.has_issues())
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            web: &self.client.site.web,
            repository: &self.known.repository,
            since: self.since,
            edits_since: self.known.first_polled_at,
        }
    }

    /// By the server's clock.
    pub fn now(&self) -> Timestamp {
        self.poll.access.server_now()
    }

    /// Whether to leave something alone until then. A poll that was asked for leaves nothing.
    pub fn rests(&self, until: Option<Timestamp>) -> bool {
        self.poll.trigger == Trigger::Interval && until.is_some_and(|until| self.now() < until)
    }

    /// `path` follows the repository's own, and starts with `/` unless it is empty.
    pub fn url(&self, path: &str) -> Result<Url, Failure> {
        let full_name = &self.known.repository.full_name;
        self.client.url(&format!("repos/{full_name}{path}"))
    }

    /// Whether a redirect has led to another repository.
    pub fn is_elsewhere(&self, url: &Url) -> bool {
        let segments = url.path().split('/');
        let mut rest = segments.skip_while(|it| !matches!(*it, "repos" | "repositories"));
        match (rest.next(), rest.next(), rest.next()) {
            (Some("repositories"), Some(id), _) => id != self.id().to_string(),
            (Some(_), Some(owner), Some(name)) => {
                !format!("{owner}/{name}").eq_ignore_ascii_case(&self.known.repository.full_name)
            }
            _ => false,
        }
    }

    /// Cursors are kept by the repository's id, so that a new name repeats nothing.
    pub fn key(&self, rest: impl Display) -> String {
        format!("{}/{rest}", self.id())
    }

    /// Keys of one `kind` sort by `number`.
    pub fn numbered(&self, kind: &str, number: u64) -> String {
        self.key(format_args!("{kind}/{number:020}"))
    }

    /// Visits what is remembered under `prefix` after the key `after`, in order and a few at a
    /// time, for as long as `visit` gives true.
    pub fn each_remembered<T: Serialize + DeserializeOwned>(
        &self,
        prefix: &str,
        mut after: Option<String>,
        mut visit: impl FnMut(T) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        loop {
            let batch = (self.poll).recall_many(prefix, after.as_deref(), RECALLED_AT_ONCE)?;
            let is_last = batch.len() < RECALLED_AT_ONCE;
            for (key, value) in batch {
                if !visit(value)? {
                    return Ok(());
                }
                after = Some(key);
            }
            if is_last {
                return Ok(());
            }
        }
    }

    pub fn batch_of(&self, events: Vec<NewEvent>) -> Batch {
        Batch::new(self.name, events)
    }

    pub fn progress(&self, doing: &str, done: u64, total: Option<u64>) {
        (self.poll).progress(format!("{}: {doing}", self.name), done, total);
    }

    pub fn warn(&self, message: impl Display) {
        self.poll.warn(format!("{}: {message}", self.name));
    }

    pub fn problem_with_item(&self, number: u64, message: &str) {
        let name = self.name;
        (self.poll).problem(format!(
            "{name}#{number} could not be read, and will be tried again: {message}"
        ));
    }

    pub fn warn_of_unreadable<T>(&self, page: &Page<T>) {
        if let Some(cause) = page.body.problems.first() {
            let (count, path) = (page.body.problems.len(), page.url.path());
            self.warn(format_args!(
                "Skipped what could not be read in {path} (rows: {count}; {cause})."
            ));
        }
    }

    /// Notes a failure that the rest of the poll does not depend on.
    pub fn go_on_after<T>(&self, outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(failure) => {
                let message = failure.unless_fatal()?;
                self.poll.problem(format!("{}: {message}", self.name));
                Ok(None)
            }
        }
    }
}

fn find(
    client: &Client<'_>,
    name: &str,
    before: Option<&KnownRepository>,
) -> Result<KnownRepository, Failure> {
    let first_seen = |found: Fetched<Repository>| KnownRepository {
        repository: found.body,
        etag: found.etag,
        first_polled_at: found.seen_at,
    };
    let by_name = |name: &str| client.url(&format!("repos/{name}"));
    let Some(before) = before else {
        return client.get(&by_name(name)?).map(first_seen);
    };
    let seen_again = |found| KnownRepository {
        first_polled_at: before.first_polled_at,
        ..first_seen(found)
    };
    let (id, url) = (before.repository.id, by_name(&before.repository.full_name)?);
    match client.get_if_changed::<Repository>(&url, before.etag.as_deref()) {
        Ok(None) => return Ok(before.clone()),
        Ok(Some(found)) if found.body.id == id => return Ok(seen_again(found)),
        Err(failure) if failure.status() != Some(404) => return Err(failure),
        _ => {}
    }
    match client.get(&client.url(&format!("repositories/{id}"))?) {
        // It is gone, so the name means whichever repository has it now.
        Err(failure) if failure.status() == Some(404) => {
            client.get(&by_name(name)?).map(first_seen)
        }
        found => found.map(seen_again),
    }
}
