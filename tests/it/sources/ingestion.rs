//! Validating and storing.

use axiom::internals::service::Service;

use axiom::internals::base::{DataDir, Shutdown};
use axiom::internals::event::Timestamp;
use axiom::internals::ingest::{Batch, IngestError, recall};
use axiom::internals::schema::{EventFiles, Registry};
use axiom::internals::sources::Trigger;
use axiom::internals::store::Store;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::ingest_into;
use crate::jira::rig::{Rig, assert_mentions};
use crate::store::new_event;

/// Polls two issues under `registry`, and gives the log's message and the invalid events as served.
fn poll_under(registry: Registry) -> (String, Vec<Value>) {
    let mut rig = Rig::new();
    rig.create("Short");
    rig.create("A title of some length");
    rig.app.kill();
    let app =
        Service::with_registry(DataDir::at(rig.app.data_dir()).unwrap(), registry, &drop).unwrap();
    let log = app.sources.poll(&"site".into(), Trigger::Interval).unwrap();
    app.stop();
    rig.app.restart();
    assert_eq!(rig.stored_count(), 2);
    let invalid = rig.app.get("/stream/events?invalid=true").expect(200);
    (log.message, invalid["items"].as_array().unwrap().clone())
}

#[test]
fn an_invalid_event_is_stored_with_its_errors_and_counted() {
    let files = EventFiles::embedded();
    let mut definitions = files.json("defs.json").unwrap();
    definitions["$defs"]["NormalizedIssue"]["properties"]["title"]["maxLength"] = json!(5);
    let files = files.with("defs.json", definitions.to_string());
    let (message, invalid) = poll_under(Registry::from_files(files).unwrap());
    assert_eq!(message, "2 events ingested (1 failed schema validation)");
    assert_eq!(invalid.len(), 1);
    let error = invalid[0]["validationErrors"][0].as_str().unwrap();
    assert_mentions(error, &["$.payload.issue.title"]);
}

#[test]
fn so_is_an_event_on_which_the_validator_fails() {
    let (message, invalid) = poll_under(Registry::load().unwrap().with_failing_validator());
    assert_eq!(message, "2 events ingested (2 failed schema validation)");
    let error = invalid[0]["validationErrors"][0].as_str().unwrap();
    assert_mentions(error, &["the validator failed"]);
}

fn item(number: u32) -> Batch {
    let event = new_event(&format!("WEB-{number}"), 0, number.into());
    let item = Batch::new("WEB", vec![event]);
    item.remember("last", &number).unwrap()
}

#[test]
fn items_are_stored_once_and_in_the_order_submitted() {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path().join("store")).unwrap();
    let ingest = ingest_into(&store, "site", &Shutdown::default());
    for number in (0..600).flat_map(|it| [it, it]) {
        (ingest.submit(item(number), Timestamp::from_millis(100))).unwrap();
        assert_eq!(ingest.recall("last").unwrap(), Some(number));
    }
    ingest.flush().unwrap();
    assert_eq!(ingest.inserted().events, 600);

    let snapshot = store.read().unwrap();
    let heads = snapshot
        .heads_after(Default::default())
        .unwrap()
        .map(Result::unwrap);
    let stored = heads.map(|it| (it.timestamp.as_millis(), it.is_history));
    assert!(stored.eq((0..600).map(|it| (it, it < 100))));
}

#[test]
fn cursors_never_get_ahead_of_their_events() {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path().join("store")).unwrap();
    let cancel = Shutdown::default();
    let ingest = ingest_into(&store, "site", &cancel);
    for number in 1..=300 {
        ingest.submit(item(number), Timestamp::MIN).unwrap();
        if number == 100 {
            ingest.flush().unwrap();
        }
    }
    cancel.request();
    let refused = ingest.submit(item(301), Timestamp::MIN);
    assert!(matches!(refused, Err(IngestError::Cancelled)));
    drop(ingest);

    let stored = store.read().unwrap().last_seq().unwrap().0;
    assert!(stored >= 100);
    assert_eq!(
        recall(&store, &"site".into(), "last").unwrap(),
        Some(stored)
    );
}
