//! A store too large to be checked before Axiom answers.

use std::fs;

use axiom::internals::store::{Store, StoreError, check_store};
use serde_json::json;

use super::assert_says;
use crate::store::{enlarge, fill};
use crate::support::TestApp;

fn with_large_store() -> TestApp {
    let app = TestApp::stopped();
    let store = Store::open(app.data_dir().join("axiom.redb")).unwrap();
    fill(&store, 0..200, 0);
    enlarge(&store);
    store.close().unwrap();
    app
}

#[test]
fn a_sound_one_keeps_what_is_written_through_a_crash_and_a_stop() {
    let mut app = with_large_store();
    for (round, end) in [TestApp::kill, TestApp::stop, TestApp::kill]
        .iter()
        .enumerate()
    {
        app.restart();
        assert_eq!(app.get("/subscriptions").expect(200)["totalCount"], round);
        app.post("/subscriptions", json!({"name": round.to_string()}))
            .expect(201);
        assert_eq!(app.get("/stream/events").expect(200)["totalCount"], 1_000);
        let second = Store::open(app.data_dir().join("axiom.redb")).err();
        assert!(matches!(second, Some(StoreError::InUse(_))), "{second:?}");
        end(&mut app);
    }
    check_store(&app.data_dir().join("axiom.redb")).unwrap();
}

#[test]
fn a_damaged_one_ends_every_launch_and_command_and_is_left_untouched() {
    let mut app = with_large_store();
    let path = app.data_dir().join("axiom.redb");
    let closed = fs::read(&path).unwrap();
    app.restart();
    app.post("/subscriptions", json!({"name": "Last"}))
        .expect(201);
    app.kill();
    let crashed = fs::read(&path).unwrap();

    // The first is in a page that no start reads, the second in one that every start does.
    for (mut bytes, text) in [
        (closed.clone(), "WEB-150-"),
        (closed, "events_by_arrival"),
        (crashed, "WEB-150-"),
    ] {
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, text).collect();
        for at in places {
            bytes[at..at + 64].fill(0xff);
        }
        fs::write(&path, &bytes).unwrap();
        for args in [&["--port", "0", "--no-open"][..], &["events"], &["doctor"]] {
            let ran = app.cli(args);
            ran.expect(1);
            assert_says(&(ran.stdout + &ran.stderr), "axiom restore FILE");
            assert!(fs::read(&path).unwrap() == bytes, "{args:?} changed it");
        }
    }
}
