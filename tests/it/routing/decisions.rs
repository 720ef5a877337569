//! Dismissing deliveries, removing their routes, and two edits that clash.

use serde_json::{Value, json};

use super::rig::event;
use super::{Api, Receiver, Rig, merged, text};
use crate::support::{Reply, TestApp, request};

fn dismiss(rig: &Rig, entry: &Value) -> Reply {
    let (event, id) = (text(&entry["eventId"]), &entry["id"]);
    let path = format!("/stream/events/{event}/processing/{id}/dismiss");
    rig.call("POST", &path, json!({}))
}

#[test]
fn a_dismissed_delivery_is_not_sent_holds_up_nothing_and_can_be_retried() {
    let (rig, (receiver, switch)) = (Rig::start(), Receiver::switched());
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store(["WEB-1", "WEB-1/later", "WEB-2", "WEB-3"].map(event));
    let entries = rig.wait_for(id, 3, "failed");
    assert!(rig.health(id)["failingSince"].is_string());
    dismiss(&rig, &entries[1]).error(409);
    dismiss(&rig, &merged(entries[0].clone(), json!({"id": 99}))).error(404);

    *switch.lock() = true;
    assert_eq!(
        dismiss(&rig, &entries[0]).expect(200)["status"],
        "dismissed"
    );
    rig.wait_for(id, 1, "completed");
    let all = rig.call("POST", &format!("/subscriptions/{id}/dismiss"), json!({}));
    assert_eq!(all.expect(200), json!({"dismissedCount": 2}));
    let health = rig.health(id);
    assert_eq!(health["counts"]["dismissed"], 3);
    assert_eq!(health["failingSince"], Value::Null);
    assert_eq!(rig.read("/stream/processing/failures")["totalCount"], 0);

    rig.retry(&entries[2]).expect(200);
    rig.wait_for(id, 2, "completed");
    assert_eq!(receiver.names()[3..], ["WEB-1/later", "WEB-2"]);
    rig.call("POST", "/subscriptions/9/dismiss", json!({}))
        .error(404);
}

#[test]
fn removing_the_only_route_delivers_nothing_and_does_not_say_so() {
    let (rig, (receiver, _switch)) = (Rig::start(), Receiver::switched());
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store(["WEB-1", "WEB-1/later"].map(event));
    rig.wait_for(id, 1, "failed");
    rig.edit(id, json!({"routing": []}));
    rig.wait_for(id, 2, "dismissed");
    let health = rig.health(id);
    assert_eq!(health["counts"]["completed"], 0);
    assert_eq!(health["lastDeliveryAt"], Value::Null);
}

#[test]
fn a_save_that_names_an_older_version_changes_nothing() {
    let axiom = TestApp::start();
    let path = format!("/subscriptions/{}", axiom.subscribe(json!({})));
    let save = |name: &str, version: &str| {
        let bearer = format!("Bearer {}", axiom.token);
        let headers = [("Authorization", &*bearer), ("If-Match", version)];
        let body = json!({"name": name}).to_string();
        request("PUT", &axiom.url_of(&path), &headers, body.as_bytes()).unwrap()
    };
    let opened = axiom.read(&path);
    let version = opened["modifiedOn"].to_string();
    save("First", &version).expect(200);
    assert!(
        save("Second", &version)
            .error(412)
            .contains("changed elsewhere")
    );
    save("Second", "nonsense").error(412);
    assert_eq!(axiom.read(&path)["name"], "First");

    save("Any", "*").expect(200);
    assert_eq!(axiom.put(&path, opened).expect(200)["name"], "Test");
}
