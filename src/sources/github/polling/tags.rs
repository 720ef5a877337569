//! Tags, which have no time of their own: a new name in the list is a new tag, and another object
//! under a known name a moved one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use percent_encoding::utf8_percent_encode;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::repository::RepositoryPoll;
use crate::event::Timestamp;
use crate::sources::github::client::{Failure, PageMark};
use crate::sources::github::normalize::{REF_IN_PATH, tag_event, tag_key};
use crate::sources::github::wire::{GitRef, Rows};

/// GitHub's word on how long to leave the list alone is taken for no longer than this.
const LONGEST_REST: Duration = Duration::from_mins(15);
/// One reading asks about no more missing tags than this. The others wait for the next.
const MOST_DELETIONS_CONFIRMED: usize = 50;
const TARGETS: &str = "tag-targets";
/// Earlier versions of Axiom kept the names alone.
const NAMES: &str = "tag-names";

/// Each tag's full name, with the object that it points at if that is known.
type Targets = BTreeMap<String, Option<String>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TagList {
    pages: Vec<PageMark>,
    /// Whether `pages` were read for the tags' objects too.
    has_targets: bool,
    rest_seconds: Option<u64>,
    rests_until: Option<Timestamp>,
    /// When the repository was added to the source, as of the last reading.
    added_on: Option<Timestamp>,
}

/// Says whether there was a new or a moved tag.
pub fn read(repository: &RepositoryPoll<'_>) -> Result<bool, Failure> {
    let (poll, key) = (repository.poll, repository.key("tags"));
    let mut list: TagList = poll.recall(&key)?.unwrap_or_default();
    let added_on = repository.added_on()?;
    // What happened to tags while the repository was out of the source has no date to tell it by.
    let is_added_again = list.added_on.is_some_and(|it| it < added_on);
    if !is_added_again && repository.rests(list.rests_until) {
        return Ok(false);
    }
    let has_changed =
        is_added_again || !list.has_targets || repository.client.has_changed(&list.pages)?;
    let has_new_tags = has_changed && compare(repository, &mut list, is_added_again)?;
    let rest = (list.rest_seconds).map(|seconds| Duration::from_secs(seconds).min(LONGEST_REST));
    list.rests_until = rest.map(|rest| repository.now() + rest);
    if has_changed || rest.is_some() || list.added_on.is_none() {
        list.added_on = list.added_on.max(Some(added_on));
        poll.remember(key, &list)?;
    }
    Ok(has_new_tags)
}

fn compare(
    repository: &RepositoryPoll<'_>,
    list: &mut TagList,
    starts_over: bool,
) -> Result<bool, Failure> {
    let mut tags = Rows::<GitRef>::default();
    let url = repository.url("/git/matching-refs/tags")?;
    let pages = repository.client.each_page(url, |page, is_start| {
        if is_start {
            tags = Rows::default();
        }
        repository.warn_of_unreadable(&page);
        list.rest_seconds = page.poll_interval;
        tags.append(page.body);
        Ok(())
    });
    list.pages = match pages {
        Err(failure) if failure.is_empty_repository() || failure.status() == Some(404) => {
            Vec::new()
        }
        pages => pages?,
    };
    list.has_targets = true;
    let before = recall_targets(repository)?.filter(|_| !starts_over);
    let is_baseline = before.is_none();
    let mut missing = before.unwrap_or_default();
    let (mut targets, mut events) = (Targets::new(), Vec::new());
    for tag in &tags.readable {
        // Two pages can hold the same tag.
        if targets
            .insert(tag.name.clone(), Some(tag.object.sha.clone()))
            .is_some()
        {
            continue;
        }
        let moved_from = match missing.remove(&tag.name) {
            None if !is_baseline => None,
            Some(Some(sha)) if sha != tag.object.sha => Some(sha),
            _ => continue,
        };
        let key = unused_key(repository, tag)?;
        events.extend(tag_event(
            repository.context(),
            tag,
            key,
            moved_from,
            repository.now(),
        ));
    }
    // Only a whole list shows that a tag is gone.
    if !list.pages.is_empty() && tags.problems.is_empty() {
        drop_deleted(repository, &mut missing)?;
    }
    targets.append(&mut missing);
    let has_new_tags = !events.is_empty();
    let commit = repository
        .batch_of(events)
        .remember(repository.key(TARGETS), &targets)?;
    repository
        .poll
        .submit(commit.forget(repository.key(NAMES)))?;
    Ok(has_new_tags)
}

fn recall_targets(repository: &RepositoryPoll<'_>) -> Result<Option<Targets>, Failure> {
    if let Some(targets) = repository.poll.recall(&repository.key(TARGETS))? {
        return Ok(Some(targets));
    }
    let names: Option<BTreeSet<String>> = repository.poll.recall(&repository.key(NAMES))?;
    Ok(names.map(|names| names.into_iter().map(|name| (name, None)).collect()))
}

/// A tag can come back to an object that it has had an event for.
fn unused_key(repository: &RepositoryPoll<'_>, tag: &GitRef) -> Result<String, Failure> {
    let mut nth = 1;
    loop {
        let key = tag_key(tag, nth);
        if !repository
            .poll
            .is_stored(&repository.context().source_event_id(&key))?
        {
            return Ok(key);
        }
        nth += 1;
    }
}

/// A tag that a list merely left out must not pass for a new one when it shows again.
fn drop_deleted(repository: &RepositoryPoll<'_>, missing: &mut Targets) -> Result<(), Failure> {
    let names: Vec<_> = missing
        .keys()
        .take(MOST_DELETIONS_CONFIRMED)
        .cloned()
        .collect();
    for name in names {
        let path = utf8_percent_encode(name.strip_prefix("refs/").unwrap_or(&name), REF_IN_PATH);
        match repository
            .client
            .get::<IgnoredAny>(&repository.url(&format!("/git/ref/{path}"))?)
        {
            Err(failure) if failure.status() == Some(404) => drop(missing.remove(&name)),
            Err(failure) => drop(failure.unless_fatal()?),
            Ok(_) => {}
        }
    }
    Ok(())
}
