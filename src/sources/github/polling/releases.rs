//! Releases. Their list is not in the order of publication, so a new one may be on any page.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::repository::RepositoryPoll;
use crate::event::Timestamp;
use crate::sources::github::client::{Failure, PageMark};
use crate::sources::github::normalize::{digest, release_event};
use crate::sources::github::wire::Release;

/// Every download changes the list. One whose releases stayed the same is left for this long.
const REST: Duration = Duration::from_mins(15);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReleaseList {
    since: Timestamp,
    pages: Vec<PageMark>,
    /// A digest of each release's id and time of publication.
    summary: String,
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
    let mut summary = String::new();
    let url = repository.url("/releases?per_page=100")?;
    let pages = repository
        .client
        .each_page::<Release>(url, |page, is_start| {
            if is_start {
                summary.clear();
            }
            repository.warn_of_unreadable(&page);
            let mut events = Vec::new();
            for release in &page.body.readable {
                let published = release.published_at.map_or(0, Timestamp::as_millis);
                summary = digest(Some(&format!("{summary} {} {published}", release.id)));
                events.extend(release_event(repository.context(), release));
            }
            events.sort_by_key(|event| event.timestamp);
            Ok(poll.submit(repository.batch_of(events))?)
        });
    let pages = match pages {
        Err(failure) if failure.is_empty_repository() => return Ok(()),
        pages => pages?,
    };
    let is_same = before.is_some_and(|before| before.summary == summary);
    let list = ReleaseList {
        since: repository.since,
        pages,
        summary,
        rests_until: is_same.then(|| repository.now() + REST),
    };
    Ok(poll.remember(key, &list)?)
}
