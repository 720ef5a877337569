//! Which entries owe an event for a change of parent that Jira logs under another name.

use std::time::Duration;

use super::expected::{Rules, fold};
use super::raw::{Entry, Issue};
use crate::event::Timestamp;
use crate::sources::jira::wire::Item;

pub const ASSOCIATION: &str = "issueparentassociation";
const LINKS: [&str; 2] = ["epic link", "parent link"];
/// Entries that are closer than this may be about one change.
const TOGETHER: Duration = Duration::from_secs(2);

impl Rules {
    pub fn is_parent_alias(&self, item: &Item, at: Timestamp) -> bool {
        let name = fold(item.field.as_str());
        (name == ASSOCIATION || LINKS.contains(&name.as_str())) && self.wants_parent(at)
    }

    pub fn changes_parent(&self, issue: &Issue, entry: &Entry, at: Timestamp) -> bool {
        let is_association = |item: &Item| fold(item.field.as_str()) == ASSOCIATION;
        let is_parent = |item: &Item| {
            item.field_id.as_str() == "parent"
                || Some(fold(item.field.as_str())) == self.parent_name().map(fold)
        };
        let items_since = |since: Timestamp| {
            let range = since..=at + TOGETHER;
            (issue.entries().iter())
                .filter(move |it| it.created.is_some_and(|it| range.contains(&it.0)))
                .flat_map(|it| &it.items)
        };
        let is_told_otherwise = |item: &Item| match is_association(item) {
            true => items_since(at - TOGETHER)
                .any(|it| is_parent(it) && it.to_string.get() == item.to_string.get()),
            false => items_since(Timestamp::MIN).any(|it| is_parent(it) || is_association(it)),
        };
        (entry.items.iter())
            .filter(|it| self.is_parent_alias(it, at) && !is_told_otherwise(it))
            .max_by_key(|it| it.to_string.get().is_some())
            .is_some_and(|it| !self.is_extra(it, at))
    }
}
