//! Appending events to a file.

use std::fs;
use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::routing::{DeliveryId, SubscriptionId};
use serde_json::json;

use super::rig::{event, titled};
use super::{Api, Rig, assert_says, json_lines, merged};
use crate::support::TestApp;

#[test]
fn each_event_is_one_line_that_outlives_retention() {
    let rig = Rig::start();
    let routing = json!({"routing": [{"type": "archive", "path": "team/all.jsonl"}]});
    let ids = [rig.subscribe(routing.clone()), rig.subscribe(routing)];
    rig.store((0..10).map(|it| titled(&format!("WEB-{it}"), "Two\nlines")));
    let entry = ids.map(|id| rig.wait_for(id, 10, "completed"))[0][9].clone();
    let line =
        json!({"deliveryId": entry["outcomes"][0]["deliveryId"], "event": rig.newest_event()});
    assert_eq!(
        rig.app
            .expire_events(clock::now() + Duration::from_secs(1))
            .unwrap(),
        10
    );

    let lines = json_lines(rig.app.data_dir.path().join("archives/team/all.jsonl"));
    assert_eq!(lines.len(), 20);
    assert!(lines.contains(&line), "{line}");
}

#[test]
fn a_line_that_a_crash_tore_does_not_spoil_the_next() {
    let rig = Rig::paused();
    let path = rig.folder.path().join("torn.jsonl");
    fs::write(&path, r#"{"deliveryId":"iss"#).unwrap();
    rig.store([event("WEB-1")]);
    let outcome = rig.try_route(json!({"type": "archive", "path": path}));
    let content = fs::read_to_string(path).unwrap();
    assert_eq!(content, outcome["sent"]["body"]);
}

#[test]
fn axioms_own_files_and_folders_are_refused() {
    let rig = Rig::paused();
    rig.store([event("WEB-1")]);
    let data = &rig.app.data_dir;
    for (path, part) in [
        (data.store_path(), "own files"),
        (data.secrets_path(), "own files"),
        (rig.folder.path().to_owned(), "Cannot append"),
    ] {
        let outcome = rig.try_route(json!({"type": "archive", "path": path}));
        assert_says(&outcome["errorMessage"], part);
    }
    assert!(!data.secrets_path().exists());
}

#[test]
fn an_address_for_a_path_gets_a_warning() {
    let axiom = TestApp::start();
    for (path, scheme) in [
        ("s3://bucket/events.jsonl", Some("s3://")),
        ("HTTPS://example.com/events.jsonl", Some("HTTPS://")),
        ("file:///events.jsonl", Some("file://")),
        ("s3/events.jsonl", None),
    ] {
        let id = axiom.subscribe(json!({"routing": [{"type": "archive", "path": path}]}));
        let warnings = axiom.read(&format!("/subscriptions/{id}"))["warnings"].take();
        match scheme {
            Some(it) => assert_says(&warnings[0], &format!("routing[0].path: begins with {it}")),
            None => assert_eq!(warnings, json!([])),
        }
    }
}

#[test]
fn a_delivery_id_is_plain_whatever_the_types_name() {
    let rig = Rig::paused();
    rig.store([event("WEB-1")]);
    let long = "x".repeat(9_000);
    for (name, start) in [
        ("pr.review_requested", "pr-review_requested"),
        ("größe.\"a\\\r\n\0=$", "gr--e--a------"),
        (&long, &long[..100]),
    ] {
        let envelope = serde_json::from_value(merged(rig.newest_event(), json!({"type": name})));
        let id = DeliveryId::new(&envelope.unwrap(), SubscriptionId(1), &"route".into());
        assert_eq!(id.rsplit_once('_').unwrap().0, start);
    }
}
