use std::fs;
use std::path::PathBuf;

use axiom::internals::simulator::jira::TOKEN;
use axiom::internals::store::Migration;
use axiom::internals::store::RetentionSetting;
use serde_json::{Value, json};

use super::{assert_says, printed_events};
use crate::jira::rig::{DAY, Rig};
use crate::support::{TestApp, eventually};

fn with_events() -> Rig {
    let rig = Rig::new();
    rig.create_old(5, DAY);
    assert_eq!(rig.poll(), 5);
    rig
}

fn download(app: &TestApp) -> Vec<u8> {
    let reply = app.post("/system/backup", json!({}));
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.bytes
}

fn kept_stores(app: &TestApp) -> Vec<PathBuf> {
    let entries = fs::read_dir(app.data_dir().join("backups"))
        .into_iter()
        .flatten();
    entries.map(|it| it.unwrap().path()).collect()
}

/// Files that are no store for this release, each with the way out that a refusal names.
fn unusable_files(app: &TestApp) -> Vec<(Vec<u8>, &'static str)> {
    let good = download(app);
    let newer = app.scratch("newer.redb");
    let future: [Migration; 1] = [|_, _| Ok(())];
    crate::store::open_migrating(&newer, &future)
        .unwrap()
        .close()
        .unwrap();
    let foreign = app.scratch("foreign.redb");
    let database = redb::Database::create(&foreign).unwrap();
    let transaction = database.begin_write().unwrap();
    transaction
        .open_table(redb::TableDefinition::<u64, u64>::new("other"))
        .unwrap()
        .insert(1, 2)
        .unwrap();
    transaction.commit().unwrap();
    drop(database);
    let mut rotten = good.clone();
    rotten[memchr::memmem::find(&good, b"SITE_TOKEN").unwrap()] ^= 1;
    vec![
        (good[..good.len() / 2].to_vec(), "backup"),
        (rotten, "backup"),
        (b"timestamp,type\n".to_vec(), "backup"),
        (fs::read(foreign).unwrap(), "backup"),
        (fs::read(newer).unwrap(), "Install the newer release"),
    ]
}

#[test]
fn a_backup_brings_every_event_back_after_the_folder_is_deleted() {
    let mut rig = with_events();
    let events = rig.events();
    rig.app.cli(&["backup", "running.redb"]).expect(0);
    rig.app.stop();
    rig.app.cli(&["backup", "stopped.redb"]).expect(0);
    for file in ["running.redb", "stopped.redb"] {
        let bytes = fs::read(rig.app.scratch(file)).unwrap();
        assert_eq!(memchr::memmem::find(&bytes, TOKEN.as_bytes()), None);
        fs::remove_dir_all(rig.app.data_dir()).unwrap();
        let restored = rig.app.cli(&["restore", file]);
        assert_says(restored.expect(0), "Restored 5 events");
        assert_says(&restored.stdout, "The secret SITE_TOKEN is missing");
        assert_eq!(printed_events(&rig.app, &[]), events);
    }
    rig.app.restart();
    let missing = rig.app.get("/internal/instance").expect(200)["missingSecrets"].take();
    assert_eq!(missing, json!([{"name": "SITE_TOKEN", "usedBy": ["Site"]}]));
    rig.app
        .post("/secrets", json!({"name": "SITE_TOKEN", "value": TOKEN}))
        .expect(201);
    assert_eq!(rig.poll(), 0);
}

#[test]
fn restore_needs_a_stopped_instance_and_keeps_what_it_replaces() {
    let mut rig = with_events();
    rig.app.cli(&["backup", "five.redb"]).expect(0);
    rig.create("Sixth");
    rig.poll();
    let refused = rig.app.cli(&["restore", "five.redb"]);
    refused.expect(1);
    assert_says(&refused.stderr, "axiom stop");

    rig.app.kill();
    assert_says(
        rig.app.cli(&["restore", "five.redb"]).expect(0),
        "Restored 5 events",
    );
    let kept = kept_stores(&rig.app).pop().unwrap();
    assert_says(
        rig.app.cli(&["restore", kept.to_str().unwrap()]).expect(0),
        "Restored 6 events",
    );
    assert_eq!(kept_stores(&rig.app).len(), 2);
}

#[test]
fn restoring_in_the_browser_restarts_at_the_same_address() {
    let rig = with_events();
    let backup = download(&rig.app);
    let other = TestApp::start();
    other.send("POST", "/internal/restore", &backup).expect(202);
    let facts = eventually("the restart", || {
        let reply = other.try_send("GET", "/internal/instance", b"").ok()?;
        (reply.json["eventCount"] == 5).then_some(reply.json)
    });
    assert_eq!(facts["missingSecrets"][0]["name"], "SITE_TOKEN");
    assert_eq!(printed_events(&other, &[]), rig.events());
    assert_eq!(kept_stores(&other).len(), 1);
}

#[test]
fn a_restore_says_what_it_will_replace_and_then_what_it_did() {
    let rig = with_events();
    let backup = download(&rig.app);
    rig.create("Sixth");
    rig.poll();
    let prepare = || {
        rig.app
            .send("POST", "/internal/restores", &backup)
            .expect(201)
    };
    let path = |preview: &Value| format!("/internal/restores/{}", preview["id"].as_str().unwrap());
    let (overtaken, discarded) = (prepare(), prepare());
    rig.app.delete(&path(&discarded)).expect(204);
    for dropped in [overtaken, discarded] {
        assert_says(
            &rig.app.post(&path(&dropped), json!({})).error(404),
            "Choose the file again",
        );
    }

    let preview = prepare();
    assert_eq!(preview["present"]["events"], 6);
    assert_eq!(preview["backup"]["events"], 5);
    assert_eq!(preview["backup"]["sources"], json!(["Site"]));
    assert_eq!(rig.stored_count(), 6);
    rig.app.post(&path(&preview), json!({})).expect(202);
    let restored = eventually("the restart", || {
        let mut reply = rig.app.try_send("GET", "/internal/instance", b"").ok()?;
        Some(reply.json["restored"].take()).filter(Value::is_object)
    });
    assert_eq!(restored["contents"], preview["backup"]);
    assert_eq!(
        restored["replacedStore"].as_str(),
        kept_stores(&rig.app)[0].to_str()
    );
}

#[test]
fn the_command_says_so_first_when_a_backups_events_are_past_their_age() {
    let mut rig = Rig::new();
    rig.create_old(5, DAY * 3);
    rig.poll();
    let one_day = RetentionSetting {
        event_retention_days: 1,
        is_on_hold: true,
    };
    rig.with_store(|store| store.write(|it| one_day.save(it)).unwrap());
    rig.app.cli(&["backup", "old.redb"]).expect(0);
    rig.app
        .delete("/event-sources/site?deleteEvents=true")
        .expect(204);
    rig.app.stop();

    let rehearsed = rig.app.cli(&["restore", "--dry-run", "old.redb"]);
    assert!(kept_stores(&rig.app).is_empty() && printed_events(&rig.app, &[]).is_empty());
    let restored = rig.app.cli(&["restore", "old.redb"]);
    for before in [
        rehearsed
            .expect(0)
            .split_once("Nothing was restored")
            .unwrap()
            .0,
        restored
            .expect(0)
            .split_once("Restored 5 events")
            .unwrap()
            .0,
    ] {
        assert_says(before, "The backup holds 5 events");
        assert_says(
            before,
            "It replaces 0 events, 0 sources and 0 subscriptions.",
        );
        assert_says(
            before,
            "for 1 day, and 5 of its events are older. None is removed",
        );
    }
    rig.app.restart();
    assert_says(rig.app.cli(&["status"]).expect(0), "Retention is on hold");
    assert_eq!(rig.stored_count(), 5);
}

#[cfg(unix)]
#[test]
fn a_deleted_folder_comes_back_private_and_takes_no_restore_before_a_new_start() {
    use std::os::unix::fs::MetadataExt;

    let app = TestApp::start();
    fs::remove_dir_all(app.data_dir()).unwrap();
    let backup = download(&app);
    assert_eq!(app.data_dir().metadata().unwrap().mode() & 0o777, 0o700);
    for path in ["/internal/restores", "/internal/restore"] {
        assert_says(
            &app.send("POST", path, &backup).error(409),
            "Quit Axiom and start it again",
        );
    }
}

#[test]
fn a_refused_file_is_told_what_it_is() {
    let app = TestApp::start();
    let good = download(&app);
    for (bytes, expected) in [
        (&b""[..], "The file is empty"),
        (b"\xef\xbb\xbf {\"subscriptions\": []}", "as a pack is"),
        (b"PK\x03\x04", "not an Axiom backup"),
        (&good[..good.len() / 2], "cut short"),
    ] {
        assert_says(
            &app.send("POST", "/internal/restores", bytes).error(400),
            expected,
        );
    }
}

#[test]
fn a_restore_that_a_crash_cut_short_is_finished_at_the_next_start() {
    let mut app = TestApp::stopped();
    fs::write(
        app.data_dir().join("axiom-restore.redb"),
        download(&with_events().app),
    )
    .unwrap();
    app.restart();
    assert_eq!(app.get("/stream/events").expect(200)["totalCount"], 5);
}

#[test]
fn a_cut_damaged_foreign_or_newer_backup_replaces_nothing() {
    let mut rig = with_events();
    let mut files = unusable_files(&rig.app);
    files.push((Vec::new(), "backup"));
    for (bytes, way_out) in &files {
        assert_says(
            &rig.app.send("POST", "/internal/restore", bytes).error(400),
            way_out,
        );
    }
    rig.app.stop();
    let store = fs::read(rig.app.data_dir().join("axiom.redb")).unwrap();
    for (bytes, way_out) in files {
        fs::write(rig.app.scratch("bad.redb"), bytes).unwrap();
        let ran = rig.app.cli(&["restore", "bad.redb"]);
        ran.expect(1);
        assert_says(&ran.stderr, way_out);
    }
    assert!(store == fs::read(rig.app.data_dir().join("axiom.redb")).unwrap());
    assert!(kept_stores(&rig.app).is_empty());
}

#[test]
fn a_damaged_or_newer_store_is_left_untouched_until_a_restore() {
    let mut rig = with_events();
    rig.app.cli(&["backup", "good.redb"]).expect(0);
    let files = unusable_files(&rig.app);
    rig.app.stop();
    let store = rig.app.data_dir().join("axiom.redb");
    for (bytes, way_out) in files {
        fs::write(&store, &bytes).unwrap();
        for args in [&["--port", "0", "--no-open"][..], &["events"], &["doctor"]] {
            let ran = rig.app.cli(args);
            ran.expect(1);
            assert_says(&(ran.stdout + &ran.stderr), way_out);
            assert!(fs::read(&store).unwrap() == bytes, "{args:?} changed it");
        }
    }
    assert_says(
        rig.app.cli(&["restore", "good.redb"]).expect(0),
        "Restored 5 events",
    );
}

#[test]
fn a_backup_never_replaces_the_instances_own_files() {
    let app = TestApp::start();
    for (file, expected) in [
        ("data/axiom.redb", "must not replace"),
        ("data/logs/../secrets.json", "must not replace"),
        ("data", "is a folder"),
        ("missing/backup.redb", "cannot write"),
    ] {
        let ran = app.cli(&["backup", file]);
        ran.expect(1);
        assert_says(&ran.stderr, expected);
    }
}

#[test]
fn a_folder_without_a_store_replaces_no_backup() {
    let app = TestApp::stopped();
    fs::write(app.scratch("good.redb"), "an earlier backup").unwrap();
    let ran = app.cli(&["backup", "good.redb"]);
    ran.expect(1);
    assert_says(&ran.stderr, "there is no store");
    let kept = fs::read_to_string(app.scratch("good.redb")).unwrap();
    assert_eq!(kept, "an earlier backup");
}
