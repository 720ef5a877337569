//! The answers, and what is stored.

use super::*;
use crate::routing::receiver::{Receiver, body};
use crate::support::eventually;

#[test]
fn the_envelope_follows_from_what_was_sent() {
    let rig = Rig::start();
    let meta = json!({"id": "7", "uri": "https://ci.example.com/7", "dt": "2020-01-01T00:00:00Z"});
    let by_meta = with(with(deploy(0), "meta", meta), "url", "https://example.com");
    let by_own = with(deploy(8), "dt", "2021-01-01T02:00:00+02:00");
    let by_own = with(by_own, "url", "https://example.com/8");
    let bare = json!({"$schema": "/ci/deploy/finished/latest", "service": "till"});
    let reply = rig.send(&json!([by_meta, by_own, bare]));
    assert_eq!(reply.expect(201), json!({"stored": 3, "repeated": 0}));

    let [last, second, first] = &rig.events()[..] else {
        panic!("three events");
    };
    let expected = json!({
        "$schema": "/axiom/custom.ci.deploy.finished/1.0.0", "id": first["id"],
        "sourceEventId": format!("{TYPE}:7"), "source": "intake", "eventSourceId": "ci",
        "type": TYPE, "ref": "https://ci.example.com/7", "timestamp": "2020-01-01T00:00:00Z",
        "actor": null, "payload": {"type": TYPE, "data": by_meta}, "sourceData": {},
        "createdOn": first["createdOn"],
    });
    assert_eq!(first, &expected);
    assert_eq!(second["timestamp"], "2021-01-01T00:00:00Z");
    assert_eq!(second["ref"], "https://example.com/8");
    assert_eq!(last["timestamp"], last["createdOn"]);
    assert_eq!(last["sourceData"], json!({"timeObserved": true}));
    assert_eq!(last["ref"], format!("urn:axiom:type:{TYPE}"));

    let found = rig.list("/internal/events?q=TILL", "/items");
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0]["summary"]["sentence"],
        "ci reported “ci deploy finished”"
    );
    assert_eq!(found[0]["summary"]["title"], "service: till");
}

#[test]
fn data_keeps_every_digit_and_becomes_one_line() {
    let rig = Rig::start();
    let sent = |number: &str| {
        format!(
            "{{\r\n\t\"z\": {number}, \"$schema\": \"{URI}\",\n \"service\": \"a \\\" \\u00e9\\\\\", \"x\": [1.50, 1E2] }}"
        )
    };
    for number in [
        "123456789012345678901234567890",
        "123456789012345678901234567891",
    ] {
        assert_eq!(rig.send_text(&sent(number)).expect(201)["stored"], 1);
    }
    let printed = rig.app.cli(&["events"]);
    assert_eq!(printed.expect(0).lines().count(), 2);
    let data = r#""data":{"z":123456789012345678901234567891,"$schema":"/ci/deploy/finished/1.0.0","service":"a \" \u00e9\\","x":[1.50,1E2]}"#;
    assert_says(&printed.stdout, data);
}

#[test]
fn without_an_id_the_content_tells_events_apart() {
    let rig = Rig::start();
    let stored = |members: &str| {
        let event = format!(r#"{{"$schema": "{URI}", {members}}}"#);
        rig.send_text(&event).expect(201)["stored"].take()
    };
    assert_eq!(stored(r#""service": "é", "a": {"b": 1, "c": [1, 2]}"#), 1);
    // Programs resend across upgrades, so the recipe is fixed.
    let hash = "c4921d260648a4b3238d01c11b6ca7840e899c40bc2930b7cb3fdede4a68ccf5";
    assert_eq!(rig.events()[0]["sourceEventId"], format!("{TYPE}:{hash}"));
    assert_eq!(stored(r#""a":{"c":[1,2],"b":1},"service":"\u00e9""#), 0);
    assert_eq!(stored(r#""service": "é", "a": {"b": 1, "c": [2, 1]}"#), 1);
    assert_eq!(stored(r#""service": "a", "meta": {"id": ""}"#), 1);
    assert_eq!(stored(r#""service": "b", "meta": {"id": ""}"#), 1);
    assert_eq!(
        stored(r#""service": "a", "meta": {"id": 100000000000000000001}"#),
        1
    );
    assert_eq!(
        stored(r#""service": "a", "meta": {"id": 100000000000000000002}"#),
        1
    );
    assert_eq!(rig.refusals(), [Value::Null; 0]);
}

#[test]
fn the_valid_ones_are_stored_and_the_others_named() {
    let rig = Rig::start();
    let wrong = with(deploy(2), "stage", "beta");
    let invalid = json!([{"event": wrong, "context": {"errorsText": "$.stage: must be one of [test, live]"}}]);
    let some = rig.send(&json!([deploy(1), wrong])).expect(207);
    assert_eq!(some, json!({"invalid": invalid, "error": []}));

    let none = rig.send(&wrong).expect(400);
    assert_eq!((&none["invalid"], &none["error"]), (&invalid, &json!([])));
    assert_eq!(none["errorCode"], 400);
    assert_says(text(&none["message"]), "$.stage");
    for (body, cause) in [
        ("[]", "no event"),
        ("", "no event"),
        ("{", "not valid JSON"),
    ] {
        let reply = rig.send_text(body);
        assert_eq!(reply.json["invalid"], json!([]));
        assert_says(&reply.error(400), cause);
    }
    assert_eq!(rig.count(), 1);
    assert_eq!(rig.refusals().len(), 5);
}

#[test]
fn the_latest_hundred_refusals_and_differing_repeats_are_kept() {
    let mut rig = Rig::start();
    let wrong = |number| with(deploy(number), "service", number);
    rig.send(&(0..70).map(wrong).collect()).expect(400);
    rig.send(&(70..130).map(wrong).collect()).expect(400);
    let other = with(deploy(1), "service", "till");
    let reply = rig.send(&json!([deploy(1), deploy(1), other]));
    assert_eq!(reply.expect(201), json!({"stored": 1, "repeated": 2}));
    assert_eq!(rig.events()[0]["payload"]["data"], deploy(1));

    rig.app.restart();
    let refusals = rig.refusals();
    assert_eq!(refusals.len(), 100);
    assert_eq!(refusals[0]["reason"], "differing-repeat");
    assert_eq!(refusals[0]["text"], other.to_string());
    assert_eq!(
        refusals[1]["errors"],
        json!(["$.service: must be of type string"])
    );
    assert_eq!(refusals[99]["text"], wrong(31).to_string());
}

#[test]
fn what_got_201_outlasts_a_kill_and_is_not_stored_twice() {
    let mut rig = Rig::start();
    let batch = |round: usize| Value::from_iter((0..50).map(|it| deploy(round * 50 + it)));
    for round in 0..3 {
        assert_eq!(rig.send(&batch(round)).expect(201)["stored"], 50);
        rig.app.restart();
        assert_eq!(rig.count(), (round + 1) * 50);
        assert_eq!(rig.send(&batch(round)).expect(201)["repeated"], 50);
    }
    assert_eq!(rig.count(), 150);
}

#[test]
fn hasty_events_are_stored_in_order_also_before_a_shutdown() {
    let (mut rig, receiver) = (Rig::start(), Receiver::accepting());
    let subscription = json!({"name": "All", "enabled": true, "routing": [receiver.route()]});
    rig.app.post("/subscriptions", subscription).expect(201);
    let send = |rig: &Rig, events: Value| {
        let body = events.to_string();
        rig.send_as(TOKEN, "ci/v1/events?hasty=true", body.as_bytes())
    };
    send(&rig, with(deploy(0), "stage", 1)).expect(202);
    for number in 0..20 {
        send(&rig, deploy(number)).expect(202);
    }
    receiver.wait_for(20);
    let in_order = Vec::from_iter((0..20).map(|it| format!("{TYPE}:{it}")));
    assert_eq!(receiver.names(), in_order);
    assert_eq!(rig.refusals().len(), 1);
    send(&rig, json!([])).error(400);

    send(&rig, (20..320).map(deploy).collect()).expect(202);
    rig.app.stop();
    rig.app.restart();
    assert_eq!(rig.count(), 320);
}

#[test]
fn an_event_is_routed_whatever_date_it_gives_itself() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let dated = |id, dt| with(deploy(id), "dt", dt);
    rig.send(&dated("before", "2001-01-01T00:00:00Z"))
        .expect(201);
    let subscribe = |members: Value| {
        let draft = with(with(members, "enabled", true), "eventTypes", [TYPE]);
        rig.app.post("/subscriptions", draft).expect(201)["id"].take()
    };
    let filter = "event.payload.data.stage == 'live'";
    let id = subscribe(
        json!({"name": "Live", "filterExpression": filter, "routing": [receiver.route()]}),
    );
    let later = subscribe(json!({"name": "Later", "processEventsFrom": "2900-01-01T00:00:00Z"}));
    let events = json!([
        dated("old", "2001-01-01T00:00:00Z"),
        with(deploy("unwanted"), "stage", "test"),
        dated("future", "2999-01-01T00:00:00Z"),
    ]);
    rig.send(&events).expect(201);

    let requests = receiver.wait_for(2);
    assert_eq!(
        receiver.names(),
        ["old", "future"].map(|it| format!("{TYPE}:{it}"))
    );
    assert_eq!(body(&requests[0])["payload"]["data"], events[0]);
    let delivery_id = requests[0].header("webhook-id").unwrap();
    assert!(delivery_id.starts_with("custom-ci-deploy-finished_"));
    let replay = rig
        .app
        .post(&format!("/subscriptions/{id}/replay"), json!({}));
    assert_eq!(
        replay.json["count"],
        0,
        "what came before it stays out: {}",
        replay.text()
    );
    let of_later = || {
        rig.list(
            &format!("/internal/subscriptions/{later}/deliveries"),
            "/items",
        )
    };
    assert_eq!(
        eventually("a delivery", || Some(of_later().len()).filter(|it| *it > 0)),
        1
    );
}

#[test]
fn an_earlier_start_brings_what_came_before_the_subscription_whatever_its_date() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let ahead = with(deploy("ahead"), "dt", "2999-01-01T00:00:00Z");
    rig.send(&json!([ahead, deploy("last")])).expect(201);
    let draft = json!({"name": "All", "enabled": true, "routing": [receiver.route()]});
    let saved = rig.app.post("/subscriptions", draft).expect(201);
    let earlier = with(saved, "processEventsFrom", "2001-01-01T00:00:00Z");
    rig.app.put("/subscriptions/1", earlier).expect(200);
    receiver.wait_for(2);
    assert_eq!(
        receiver.names(),
        ["ahead", "last"].map(|it| format!("{TYPE}:{it}"))
    );
}

#[test]
fn a_note_needs_no_folder() {
    let rig = Rig::start();
    rig.edit_source("configuration", Value::Null).expect(200);
    let note = json!({"$schema": "/axiom/note/1.0.0", "title": "Backup done", "body": "In 3 s"});
    rig.send(&note).expect(201);
    let summary = &rig.list("/internal/events", "/items")[0]["summary"];
    let said = ["sentence", "title", "excerpt"].map(|it| text(&summary[it]));
    assert_eq!(said, ["ci sent a note", "Backup done", "In 3 s"]);
    let untitled = json!({"$schema": "/axiom/note/1.0.0"});
    assert_eq!(rig.refusal_of(&untitled), "$.title: is required");
}
