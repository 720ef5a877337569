//! Appending events to a file.

use std::fs;
use std::time::Duration;

use axiom::internals::base::clock;
use serde_json::json;

use super::rig::{event, titled};
use super::{Api, Rig, assert_says, json_lines};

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
    assert_eq!(content.split_once('\n').unwrap().1, outcome["sent"]["body"]);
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
