//! What a wrong clock left behind in store format 1.

use axiom::internals::store::SourceFacts;

use super::Scene;
use crate::jira::rig::{DAY, MINUTE, assert_mentions};

#[test]
fn a_retention_mark_in_the_future_no_longer_shuts_out_new_events() {
    let mut scene = Scene::new();
    scene.comment("Stored");
    scene.pass(MINUTE);
    scene.rig.poll();
    let mark = Some(scene.rig.clock().now() + DAY * 275);
    scene.rig.with_store(|store| {
        let set = |it: &mut SourceFacts| it.purged_before = mark;
        store
            .write(|it| SourceFacts::change(it, &"site".into(), set))
            .unwrap();
    });
    scene.pass(MINUTE);
    scene.comment("Shut out");
    scene.pass(DAY);
    let log = scene.rig.try_poll();
    assert_mentions(log["detail"].as_str().unwrap(), &["clock", "retention"]);
    assert_eq!(scene.stored(), ["Stored", "Shut out"]);
}
