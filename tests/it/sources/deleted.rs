//! The events that a deleted source leaves behind.

use serde_json::json;

use crate::jira::rig::Rig;

const DELETED: &str = "/deleted-event-sources";

#[test]
fn kept_events_say_whose_they_were_and_can_be_removed_later() {
    let mut rig = Rig::new();
    rig.create("Kept");
    rig.poll();
    // A source that is still there keeps its events.
    rig.app.delete(&format!("{DELETED}/site")).error(404);
    rig.app.delete(&rig.path("")).expect(204);
    rig.app.restart();
    let expected = json!([{
        "id": "site", "name": "Site", "sourceType": "jira", "baseUrl": rig.jira.url(),
        "scopes": ["OPS", "WEB"], "eventCount": 1,
    }]);
    assert_eq!(rig.app.get(DELETED).expect(200), expected);

    rig.app.delete(&format!("{DELETED}/site")).expect(204);
    assert_eq!(rig.stored_count(), 0);
    assert_eq!(rig.app.get(DELETED).expect(200), json!([]));
    rig.app.delete(&format!("{DELETED}/site")).error(404);
    rig.add_source(json!({}));
    assert_eq!(rig.poll(), 1);
}

#[test]
fn only_a_source_that_left_events_and_has_not_come_back_is_listed() {
    let mut rig = Rig::new();
    rig.app.delete(&rig.path("")).expect(204);
    assert_eq!(rig.app.get(DELETED).expect(200), json!([]));

    rig.add_source(json!({}));
    rig.create("Kept");
    rig.poll();
    rig.app.delete(&rig.path("")).expect(204);
    rig.add_source(json!({}));
    assert_eq!(rig.app.get(DELETED).expect(200), json!([]));
}
