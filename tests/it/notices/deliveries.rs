//! `delivery.exhausted`, the recipe, and announcements.

use axiom::internals::event::{ArchiveVersionPayload, Envelope};
use axiom::internals::ingest::Notices;
use serde_json::{Value, json};

use super::{notices, sentences, wait_for_notices};
use crate::jira::rig::column;
use crate::routing::Api;
use crate::routing::receiver::{Receiver, body};
use crate::routing::rig::{Rig, event};
use crate::support::eventually;

/// A command gets one attempt, and this one cannot start.
fn doomed_route(rig: &Rig) -> Value {
    json!({"type": "command", "argv": [rig.folder.path().join("missing")]})
}

#[test]
fn each_exhausted_delivery_gives_one_notice_and_a_notice_gives_none() {
    let rig = Rig::start();
    let chat = rig.subscribe(json!({"name": "Chat", "routing": [doomed_route(&rig)]}));
    let alarm = json!({"eventTypes": ["delivery.exhausted"], "routing": [doomed_route(&rig)]});
    let alarm = rig.subscribe(alarm);
    rig.store([event("WEB-1")]);
    let entry = rig.wait_for(chat, 1, "exhausted").remove(0);
    rig.wait_for(alarm, 1, "exhausted");

    rig.retry(&entry).expect(200);
    eventually("the second attempt", || {
        (rig.entries(chat)[0]["attemptCount"] == 2).then_some(())
    });
    let notices = notices(&rig);
    assert_eq!(sentences(&notices), ["Axiom gave up on a delivery of Chat"]);
    assert_eq!(
        notices[0]["payload"],
        json!({
            "type": "delivery.exhausted", "subscriptionId": chat, "subscriptionName": "Chat",
            "eventId": entry["eventId"], "attemptCount": 1, "error": entry["errorMessage"],
            "repeated": false,
        })
    );
}

#[test]
fn the_recipe_tells_of_a_burst_once_and_of_the_other_notices_too() {
    let (rig, desktop) = (Rig::start(), Receiver::accepting());
    let recipes = rig.read("/internal/recipes");
    let is_it = |it: &&Value| it["id"] == "axiom-needs-attention";
    let mut recipe = recipes
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .unwrap()
        .clone();
    recipe["routing"] = json!([desktop.route()]);
    let attention = rig.subscribe(recipe);
    let chat = rig.subscribe(json!({"routing": [doomed_route(&rig)]}));

    rig.store((1..=20).map(|number| event(&format!("WEB-{number}"))));
    wait_for_notices(&rig, 20);
    assert_eq!(rig.matched(attention).len(), 1);

    // Once a person has dealt with those, the next is news again.
    let dismiss = format!("/subscriptions/{chat}/dismiss");
    rig.call("POST", &dismiss, json!({})).expect(200);
    rig.store([event("WEB-21")]);
    desktop.wait_for(2);
    let expired = json!({"name": "KEY", "value": "x", "expiresOn": "2020-01-01"});
    rig.call("POST", "/secrets", expired).expect(201);
    let told = Vec::from_iter(desktop.wait_for(3).iter().map(body));
    assert_eq!(
        column(&told, "/type"),
        json!([
            "delivery.exhausted",
            "delivery.exhausted",
            "secret.expiring"
        ])
    );
}

#[test]
fn a_delivery_is_announced_once_and_an_announcement_never() {
    let rig = Rig::paused();
    let giver = Notices::new(rig.app.store.clone(), rig.app.registry.clone());
    let announce = |delivery_id: &str, archived: &Value| {
        let archived: Envelope = serde_json::from_str(&archived.to_string()).unwrap();
        let version = ArchiveVersionPayload {
            bucket: "vault".to_owned(),
            key: "a.json".to_owned(),
            version_id: None,
            content_type: "application/json".to_owned(),
            expiration_days: None,
            schema: "/axiom/issue.created/1.0.0".to_owned(),
            reference_id: archived.id.to_string(),
            variant: "jira_issue.created".to_owned(),
        };
        giver.announce(delivery_id, &archived, version).unwrap();
    };
    rig.store([event("WEB-1")]);
    announce("first", &rig.newest_event());
    announce("first", &rig.newest_event());
    announce("second", &notices(&rig)[0]);

    let notices = notices(&rig);
    assert_eq!(column(&notices, "/sourceEventId"), json!(["first-event"]));
    assert_eq!(
        sentences(&notices),
        ["Axiom archived an event in the bucket vault"]
    );
}
