use std::collections::HashSet;
use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{assert_says, printed_events};
use crate::jira::rig::Rig;
use crate::support::{Ran, TestApp, axiom, eventually};

fn ids(events: &[Value]) -> HashSet<String> {
    events.iter().map(|it| it["id"].to_string()).collect()
}

#[test]
fn sample_data_loads_survives_a_restore_and_leaves_no_trace() {
    let mut app = TestApp::start();
    app.post("/internal/sample-data", json!({})).expect(201);
    app.cli(&["poll"]).expect(0);
    let events = printed_events(&app, &[]);
    for source in ["jira", "github"] {
        assert!(
            events.iter().filter(|it| it["source"] == source).count() >= 50,
            "{source}"
        );
    }
    app.cli(&["backup", "sample.redb"]).expect(0);
    app.stop();
    fs::remove_dir_all(app.data_dir()).unwrap();
    app.cli(&["restore", "sample.redb"]).expect(0);
    app.cli(&["poll"]).expect(0);
    assert!(ids(&printed_events(&app, &[])).is_superset(&ids(&events)));

    app.restart();
    assert_eq!(app.get("/internal/sample-data").expect(200)["loaded"], true);
    app.delete("/internal/sample-data").expect(204);
    assert_eq!(
        app.get("/internal/sample-data").expect(200)["loaded"],
        false
    );
    assert_eq!(app.get("/event-sources").expect(200)["totalCount"], 0);
    assert_eq!(app.get("/stream/events").expect(200)["totalCount"], 0);
    assert_eq!(app.get("/secrets").expect(200), json!([]));
}

#[test]
fn it_is_never_mixed_into_real_sources_or_their_events() {
    let mut rig = Rig::new();
    rig.create("Real work");
    rig.poll();
    assert_says(
        &rig.app.post("/internal/sample-data", json!({})).error(409),
        "\"site\"",
    );
    rig.app.delete("/event-sources/site").expect(204);
    rig.app.stop();
    let ran = rig.app.cli(&["--demo", "--port", "0", "--no-open"]);
    ran.expect(1);
    assert_says(&ran.stderr, "without --data-dir");
    assert_eq!(printed_events(&rig.app, &[]).len(), 1);
}

#[cfg(unix)]
#[test]
fn the_demo_alone_uses_a_temporary_folder_takes_no_real_source_and_removes_it() {
    let root = tempfile::tempdir().unwrap();
    let mut command = axiom();
    command.env("HOME", root.path()).env("TMPDIR", root.path());
    let demo = command
        .args(["--demo", "--port", "0", "--no-open"])
        .stdout(Stdio::null());
    let mut demo = demo.stderr(Stdio::null()).spawn().unwrap();
    let folder = eventually("the demo to listen", || {
        let folder = fs::read_dir(root.path()).unwrap().next()?.unwrap().path();
        folder.join("instance.json").exists().then_some(folder)
    });
    let run = |name| Ran::of(axiom().arg("--data-dir").arg(&folder).arg(name));
    let instance: Value =
        serde_json::from_slice(&fs::read(folder.join("instance.json")).unwrap()).unwrap();
    let mut api = TestApp::stopped();
    api.url = instance["url"].as_str().unwrap().to_owned();
    api.token = instance["token"].as_str().unwrap().to_owned();
    let mut sample = api.get("/event-sources/sample-jira").json;
    sample["pollInterval"] = 600.into();
    let mut real = sample.clone();
    real["baseUrl"] = "http://127.0.0.1:1".into();
    let repointed = api.put("/event-sources/sample-jira?sameSite=true", real.clone());
    real["id"] = "mine".into();
    let refusals = [
        repointed,
        api.post("/event-sources", real.clone()),
        api.post("/system/packs/import", json!({"eventSources": [real]})),
        api.send("POST", "/internal/restores", b"a backup"),
    ];
    let edited = api.put("/event-sources/sample-jira", sample);
    let (status, stop) = (run("status"), run("stop"));
    for refusal in refusals {
        assert_says(&refusal.error(409), "start Axiom without --demo");
    }
    edited.expect(200);
    assert_says(status.expect(0), "Source sample-jira");
    stop.expect(0);
    assert!(demo.wait().unwrap().success());
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}
