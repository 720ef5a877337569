//! Removing events, and what that frees.

use std::fs;

use axiom::internals::event::Timestamp;
use axiom::internals::store::{Selection, Seq};

use super::{DAY_MILLIS, HOLDING_NONE, Scratch, all_events, fill};

#[test]
fn the_space_of_purged_events_is_used_again() {
    let scratch = Scratch::new();
    let size_after_day = |day: u32| {
        fill(&scratch.store, day * 500..(day + 1) * 500, day.into());
        let cutoff = Timestamp::from_millis(i64::from(day) * DAY_MILLIS);
        scratch.store.expire_events(cutoff, HOLDING_NONE).unwrap();
        fs::metadata(&scratch.path).unwrap().len()
    };
    let sizes: Vec<_> = (0..10).map(size_after_day).collect();
    let early = sizes[..3].iter().max().unwrap();
    assert!(sizes[9] <= early * 3 / 2, "{sizes:?}");
    let snapshot = scratch.store.read().unwrap();
    assert_eq!(snapshot.count(&Selection::default()).unwrap(), 2_500);
}

#[test]
fn a_removed_event_is_gone_by_every_way_and_its_number_is_not_given_again() {
    let scratch = Scratch::new();
    fill(&scratch.store, 0..1, 0);
    let removed = all_events(&scratch.store).remove(0);
    assert_eq!(
        scratch
            .store
            .remove_events_of(&"site".into(), HOLDING_NONE)
            .unwrap(),
        5
    );

    let snapshot = scratch.store.read().unwrap();
    assert!(snapshot.event_by_id(removed.id).unwrap().is_none());
    assert!(snapshot.event_at(Seq(1)).unwrap().is_none());
    assert!(!snapshot.has_had_event(&"site".into(), "WEB-0-0").unwrap());
    assert_eq!(snapshot.partition_counts().unwrap().count(), 0);

    fill(&scratch.store, 0..1, 0);
    assert_eq!(scratch.store.read().unwrap().last_seq().unwrap(), Seq(10));
}
