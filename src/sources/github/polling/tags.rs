//! Tags, which have no time of their own: a new name in the list is a new tag.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::repository::RepositoryPoll;
use crate::event::Timestamp;
use crate::sources::github::client::{Failure, PageMark};
use crate::sources::github::normalize::tag_events;
use crate::sources::github::wire::{GitRef, Rows};

/// GitHub's word on how long to leave the list alone is taken for no longer than this.
const LONGEST_REST: Duration = Duration::from_mins(15);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TagList {
    pages: Vec<PageMark>,
    rest_seconds: Option<u64>,
    rests_until: Option<Timestamp>,
}

/// Says whether there was a new tag.
pub fn read(repository: &RepositoryPoll<'_>) -> Result<bool, Failure> {
    let (poll, key) = (repository.poll, repository.key("tags"));
    let mut list: TagList = poll.recall(&key)?.unwrap_or_default();
    if repository.rests(list.rests_until) {
        return Ok(false);
    }
    let has_changed = repository.client.has_changed(&list.pages)?;
    let has_new_tags = has_changed && compare(repository, &mut list)?;
    let rest = (list.rest_seconds).map(|seconds| Duration::from_secs(seconds).min(LONGEST_REST));
    list.rests_until = rest.map(|rest| repository.now() + rest);
    if has_changed || rest.is_some() {
        poll.remember(key, &list)?;
    }
    Ok(has_new_tags)
}

fn compare(repository: &RepositoryPoll<'_>, list: &mut TagList) -> Result<bool, Failure> {
    let mut tags = Rows::<GitRef>::default();
    let url = repository.url("/git/matching-refs/tags")?;
    let pages = repository.client.each_page(url, |page| {
        repository.warn_of_unreadable(&page);
        list.rest_seconds = page.poll_interval;
        tags.append(page.body);
        Ok(())
    });
    list.pages = match pages {
        // The repository is empty.
        Err(failure) if matches!(failure.status(), Some(404 | 409)) => Vec::new(),
        pages => pages?,
    };
    let key = repository.key("tag-names");
    let known: Option<BTreeSet<String>> = repository.poll.recall(&key)?;
    let events = known.as_ref().map_or_else(Vec::new, |known| {
        tag_events(
            repository.context(),
            &tags.readable,
            known,
            repository.now(),
        )
    });
    let has_new_tags = !events.is_empty();
    let mut names: BTreeSet<_> = tags.readable.into_iter().map(|tag| tag.name).collect();
    // Only a whole list shows that a tag is gone.
    if list.pages.is_empty() || !tags.problems.is_empty() {
        names.extend(known.into_iter().flatten());
    }
    (repository.poll).submit(repository.batch_of(events).remember(key, &names)?)?;
    Ok(has_new_tags)
}
