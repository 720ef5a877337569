//! What asking for stored events would route, so that a person can be told first.

use super::rules::{KnownSources, Rules, Verdict};
use super::{Start, Subscription};
use crate::clock;
use crate::event::Timestamp;
use crate::store::routing::{self as db, Rule};
use crate::store::{Snapshot, StoreError};

/// How many stored events would be routed if `edited`, or a new subscription, were saved with
/// this rule.
pub fn count_replay(
    snapshot: &Snapshot,
    edited: Option<&Subscription>,
    rule: Rule,
) -> Result<u64, StoreError> {
    let (Start::Given(wanted) | Start::Creation(wanted)) = rule.start;
    if wanted >= edited.map_or_else(clock::now, |it| it.process_events_from) {
        return Ok(0);
    }
    let old_start = edited.map_or(Start::Given(Timestamp::MAX), Subscription::start);
    let rules = Rules::new([(0, rule)]);
    let (mut sources, mut count) = (KnownSources::default(), 0);
    for head in snapshot.heads_after(0)? {
        let head = head?;
        let source = sources.of(snapshot, &head)?;
        if old_start.follows(head.timestamp, source.clock_skew_millis)
            && rules.could_want(&head, source)
            && let Some(event) = snapshot.event_at(head.seq)?
            && rules.judge(&head, source, &event.json) == [(0, Verdict::Match)]
        {
            let entry = edited.map_or(Ok(None), |it| db::entry(snapshot, head.seq, it.id))?;
            count += u64::from(entry.is_none());
        }
    }
    Ok(count)
}
