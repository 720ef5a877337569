//! What ingestion adds to an event, and how it tells of an invalid one.

use std::fs;

use axiom::internals::service::Service;

use axiom::internals::base::DataDir;
use axiom::internals::base::clock;
use axiom::internals::event::Event;
use axiom::internals::schema::Registry;
use axiom::internals::sources::Trigger;
use serde_json::json;
use tempfile::NamedTempFile;
use tracing::Level;

use crate::jira::rig::{DAY, Rig};

#[test]
fn an_event_gets_an_id_of_its_own_and_the_time_when_it_was_stored() {
    let rig = Rig::new();
    rig.create_old(2, DAY * 30);
    let before = clock::now();
    assert_eq!(rig.poll(), 2);
    let while_polling = before..=clock::now();

    let events: Vec<Event> = serde_json::from_value(rig.events().into()).unwrap();
    assert_ne!(events[0].id, events[1].id);
    for event in events {
        assert!(while_polling.contains(&event.created_on), "{event:?}");
        assert_eq!((&*event.source, &*event.event_source_id), ("jira", "site"));
    }
}

/// No typed event fails the embedded schemas, so this polls in the tests' own process.
#[test]
fn an_invalid_event_is_warned_of_once_and_holds_up_no_checkpoint() {
    // Events are validated on other threads, which only the global subscriber hears.
    let log = NamedTempFile::new().unwrap();
    tracing_subscriber::fmt()
        .with_max_level(Level::WARN)
        .with_ansi(false)
        .with_writer(log.reopen().unwrap())
        .init();

    let mut rig = Rig::with(json!({"id": "doubtful"}));
    rig.create("The basket empties");
    assert_eq!(rig.status()["lastPolledAt"], json!(null));
    rig.app.kill();
    let registry = Registry::load().unwrap().with_failing_validator();
    let app =
        Service::with_registry(DataDir::at(rig.app.data_dir()).unwrap(), registry, &drop).unwrap();
    let poll = || {
        app.sources
            .poll(&"doubtful".into(), Trigger::Interval)
            .unwrap()
    };
    assert_eq!([poll().events_ingested, poll().events_ingested], [1, 0]);
    app.stop();

    let log = fs::read_to_string(log.path()).unwrap();
    let is_ours = |line: &&str| line.contains("doubtful") && line.contains("sourceEventId");
    let warnings: Vec<_> = log.lines().filter(is_ours).collect();
    assert_eq!(warnings.len(), 1, "{log}");
    for part in ["WARN", "sourceEventId=\"WEB-1-created\""] {
        assert!(warnings[0].contains(part), "{log}");
    }

    rig.app.restart();
    let status = rig.status();
    assert!(status["lastPolledAt"].is_string(), "{status}");
    assert_eq!(status["lastError"], json!(null));
}
