//! Wiki markup says less than the document that it was made from, so where the two are the same
//! text, the document's spelling wins.

use std::time::Duration;

use crate::event::Timestamp;
use crate::sources::jira::wire::Item;

/// The time by which the changelog may trail `updated` for one and the same edit.
const STAMP_DELAY: Duration = Duration::from_secs(1);

/// `edits` are all the items of one field, oldest first and already in plain text. `current` is
/// the field's text as of `updated`, which the changelog may be ahead of.
pub fn align(edits: &mut [(Timestamp, &mut Item)], current: &str, updated: Timestamp) {
    let past = &edits[..edits.partition_point(|(at, _)| *at <= updated + STAMP_DELAY)];
    let Some(&(latest, _)) = past.last() else {
        return;
    };
    let is_aligned = past.iter().any(|(at, item)| {
        (*at > updated && item.from_string.as_str() == current)
            || (*at >= latest.min(updated) && item.to_string.as_str() == current)
    });
    let tied = || past.iter().rev().take_while(|(at, _)| *at == latest);
    let is_replaced = |item: &Item| tied().any(|(_, it)| it.from_string == item.to_string);
    let last = tied().find(|(_, it)| !is_replaced(it)).or(past.last());
    let logged = last.and_then(|(_, item)| item.to_string.get());
    let Some(logged) = logged.filter(|_| !is_aligned).map(str::to_owned) else {
        return;
    };
    for (_, item) in edits {
        for text in [&mut item.from_string, &mut item.to_string] {
            if text.as_str() == logged {
                *text = Some(current.to_owned()).into();
            }
        }
    }
}
