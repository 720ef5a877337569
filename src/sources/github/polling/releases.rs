//! Releases. Their list is not in the order of publication, so a new one may be on any page.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::repository::RepositoryPoll;
use crate::event::Timestamp;
use crate::sources::github::client::{Failure, PageMark};
use crate::sources::github::normalize::release_event;
use crate::sources::github::wire::Release;

/// Every download changes the list. One that changed with no release in it is left for this long.
const REST: Duration = Duration::from_mins(15);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReleaseList {
    since: Timestamp,
    pages: Vec<PageMark>,
    rests_until: Option<Timestamp>,
}

pub fn read(repository: &RepositoryPoll<'_>, has_new_tags: bool) -> Result<(), Failure> {
    let (poll, key) = (repository.poll, repository.key("releases"));
    let before = poll.recall::<ReleaseList>(&key)?;
    let before = before.filter(|list| list.since <= repository.since);
    if let Some(before) = &before {
        let rests = repository.rests(before.rests_until) && !has_new_tags;
        if rests || !repository.client.has_changed(&before.pages)? {
            return Ok(());
        }
    }
    let mut has_news = before.is_none() || has_new_tags;
    let url = repository.url("/releases?per_page=100")?;
    let pages = repository.client.each_page::<Release>(url, |page| {
        repository.warn_of_unreadable(&page);
        let mut events = Vec::new();
        for release in &page.body.readable {
            if let Some(event) = release_event(repository.context(), release)
                && !poll.is_stored(&event.source_event_id)?
            {
                events.push(event);
            }
        }
        events.sort_by_key(|event| event.timestamp);
        has_news |= !events.is_empty();
        Ok(poll.submit(repository.commit_of(events))?)
    })?;
    let list = ReleaseList {
        since: repository.since,
        pages,
        rests_until: (!has_news).then(|| repository.now() + REST),
    };
    Ok(poll.remember(key, &list)?)
}
