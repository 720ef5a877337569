//! The connection test, health and back-off: a broken source never looks like a quiet one.

use std::time::Duration;

use axiom::internals::event::Timestamp;
use axiom::internals::simulator::Fault;
use axiom::internals::simulator::jira::catalog::ANA;
use axiom::internals::simulator::jira::{EMAIL, TOKEN};
use axiom::internals::store::{Documents, Table};
use serde_json::{Value, json};

use super::rig::{DAY, Rig, assert_mentions, is_search};
use crate::support::{TestApp, eventually};

#[test]
fn the_connection_test_names_what_is_wrong() {
    let rig = Rig::without_source(TestApp::start());
    let check = |changes, words: &[&str]| {
        let report = rig.test_connection(changes);
        assert_eq!(report["ok"], false, "{report}");
        assert_mentions(report["message"].as_str().unwrap(), words);
        assert!(!report.to_string().contains(TOKEN));
    };
    check(json!({"projects": ["WEB", "OSP"]}), &["OSP"]);
    check(json!({"secretName": "ABSENT"}), &["ABSENT"]);
    check(json!({"token": "mistyped"}), &["token", EMAIL, "https://"]);
    rig.jira.server().fail(1, Fault::HtmlPage, |_| true);
    check(json!({}), &["page"]);
}

#[test]
fn health_follows_a_source_through_every_state() {
    let mut rig = Rig::new();
    rig.create_old(1, DAY * 2);
    rig.create("Today");
    assert_eq!(rig.health()["state"], "disabled");

    let held = rig.hold_next(|_| true);
    rig.change_source(json!({"enabled": true, "pollInterval": 3_600}));
    held.wait_for_arrival();
    assert!(rig.status()["progress"].is_object());
    assert_eq!(rig.health()["state"], "never-polled");
    drop(held);
    rig.wait_for_success();
    let healthy = rig.health();
    assert_eq!(healthy["state"], "healthy");
    assert_eq!(healthy["eventsLast24h"], 1);

    let server = rig.jira.server();
    server.fail(usize::MAX, Fault::Status(500), |_| true);
    let message = rig.failed_poll();
    let failing = rig.health();
    assert_eq!(failing["state"], "failing");
    assert_eq!(failing["lastError"], message);
    assert_eq!(failing["lastSuccessAt"], healthy["lastSuccessAt"]);
    assert_eq!(rig.status()["progress"], Value::Null);
    rig.app.restart();
    assert_eq!(rig.health(), failing);

    rig.jira.server().clear_hooks();
    rig.poll();
    assert_eq!(rig.health()["state"], "healthy");
    assert_eq!(rig.health()["consecutiveFailures"], 0);
}

#[test]
fn a_failing_source_backs_off_and_a_new_token_ends_the_wait() {
    let mut rig = Rig::new();
    rig.create("Waiting");
    rig.world().token = "renewed".to_owned();
    rig.failed_poll();
    rig.failed_poll();
    rig.change_source(json!({"enabled": true, "pollInterval": 1}));
    let logs = eventually("two more polls", || {
        let logs = rig.app.get(&rig.path("/logs")).expect(200);
        (logs["totalCount"].as_u64() >= Some(4)).then_some(logs)
    });
    let time = |index: usize| -> Timestamp {
        serde_json::from_value(logs["items"][index]["createdOn"].clone()).unwrap()
    };
    assert!(time(0).since(time(1)) >= Duration::from_secs(4), "{logs}");

    rig.change_source(json!({"pollInterval": 3_600}));
    eventually("the edit's own try", || {
        (rig.health()["consecutiveFailures"].as_u64() >= Some(5)).then_some(())
    });
    rig.save_token("renewed");
    rig.wait_for_success();
    rig.assert_true();
}

#[test]
fn one_projects_failing_search_is_named_and_neither_stops_nor_slows_the_others() {
    for fault in [Fault::Status(500), Fault::Cut] {
        let mut rig = Rig::new();
        rig.create("Out of reach");
        rig.world().create("OPS", ANA, "Goes on");
        rig.jira.server().fail(usize::MAX, fault, |it| {
            it.param("jql").is_some_and(|jql| jql.contains("WEB"))
        });
        assert_mentions(&rig.failed_poll(), &["project WEB"]);
        assert_eq!(rig.stored_count(), 1);
        assert_eq!(back_off_steps(&mut rig), 0);

        let server = rig.jira.server();
        server.fail(usize::MAX, Fault::Status(500), is_search);
        rig.failed_poll();
        assert_eq!(back_off_steps(&mut rig), 1);
        rig.jira.server().clear_hooks();
        rig.assert_poll_completes();
    }
}

/// No route shows this, and the wait that it sets could only be timed.
fn back_off_steps(rig: &mut Rig) -> Value {
    rig.with_store(|store| {
        let states = Documents::<Value>::new(Table::named("source_states"));
        let state = states.get(&store.read().unwrap(), "site").unwrap();
        state.unwrap()["backOffSteps"].take()
    })
}
