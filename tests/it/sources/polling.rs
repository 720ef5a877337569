//! The poll loop: intervals, logs, health and back-off.

use std::time::Duration;

use axiom::internals::simulator::Fault;
use axiom::internals::simulator::jira::TOKEN;
use axiom::internals::sources::wait_after;
use axiom::internals::store::{Documents, Table};
use serde_json::{Value, json};

use crate::jira::rig::{HOUR, Rig, assert_mentions, column, new_site};
use crate::support::{Ran, TestApp, eventually};

fn wait_for_state(rig: &Rig, state: &str) -> Value {
    eventually(state, || {
        Some(rig.health()).filter(|it| it["state"] == state)
    })
}

#[test]
fn an_enabled_source_is_polled_on_its_interval_and_after_a_restart() {
    let mut rig = Rig::with(json!({"enabled": true, "pollInterval": 1}));
    for count in 1..=2 {
        rig.create("New");
        eventually("the event", || (rig.stored_count() == count).then_some(()));
        rig.app.restart();
    }
}

#[test]
fn status_and_logs_tell_of_each_poll_also_after_a_restart() {
    let mut rig = Rig::new();
    assert_eq!(rig.status()["lastPolledAt"], Value::Null);
    rig.comment(rig.create("One"), "Two");
    assert_eq!(rig.poll(), 2);
    rig.save_token("expired");
    let failure = rig.failed_poll();
    rig.app.restart();

    let logs = rig.app.get(&rig.path("/logs")).expect(200);
    let logs = logs["items"].as_array().unwrap();
    assert_eq!(column(logs, "/status"), json!(["error", "success"]));
    let messages = json!([failure, "2 events ingested"]);
    assert_eq!(column(logs, "/message"), messages);
    let status = rig.status();
    assert_eq!(status["totalEventsProduced"], 2);
    assert_eq!(status["lastError"], failure);
    assert_eq!(status["lastErrorAt"], logs[0]["createdOn"]);
    assert_eq!(status["lastSuccessAt"], logs[1]["createdOn"]);
}

#[test]
fn a_disabled_source_is_left_alone() {
    let mut rig = Rig::with(json!({"id": "off", "pollInterval": 1}));
    rig.add_source(json!({"id": "on", "enabled": true, "pollInterval": 1}));
    let polls = |id: &str| {
        let logs = rig.app.get(&format!("/event-sources/{id}/logs"));
        logs.expect(200)["totalCount"].as_u64().unwrap()
    };
    eventually("two polls", || (polls("on") >= 2).then_some(()));
    assert_eq!(polls("off"), 0);
}

#[test]
fn logs_are_kept_for_three_days() {
    const LOGS: Documents<Value> = Documents::new(Table::named("poll_logs"));
    let mut rig = Rig::new();
    let mut log = rig.try_poll();
    let now = rig.clock().now();
    rig.with_store(|store| {
        for hours in [71, 73] {
            let at = now - HOUR * hours;
            (log["id"], log["createdOn"]) = (json!(hours), json!(at));
            let key = format!("site/{:015}/{hours:012}", at.as_millis());
            store.write(|it| LOGS.put(it, &key, &log)).unwrap();
        }
    });
    let page = rig.app.get(&rig.path("/logs")).expect(200);
    let ids = column(page["items"].as_array().unwrap(), "/id");
    assert_eq!(ids, json!([1, 71]));
    rig.poll();
    let stored = rig.with_store(|store| LOGS.list(&store.read().unwrap(), "").unwrap());
    assert_eq!(stored.len(), 3);
}

#[test]
fn a_source_its_log_its_status_and_its_health_have_their_promised_members() {
    let rig = Rig::new();
    let check = |reply: Value, members: &str| {
        for member in members.split_whitespace() {
            assert!(reply.get(member).is_some(), "no {member} in {reply}");
        }
    };
    check(
        rig.app.get(&rig.path("")).expect(200),
        "id name description sourceType enabled baseUrl secretName pollInterval configuration
         ingestFrom createdOn modifiedOn",
    );
    check(
        rig.try_poll(),
        "id eventSourceId status message detail eventsIngested durationMs createdOn",
    );
    check(
        rig.status(),
        "eventSourceId enabled lastPolledAt totalEventsProduced lastSuccessAt lastError lastErrorAt",
    );
    check(
        rig.health(),
        "id name type enabled state lastAttemptAt lastSuccessAt lastErrorAt lastError
         consecutiveFailures eventsLast24h",
    );
}

#[test]
fn a_failing_source_says_so_and_a_new_token_is_tried_at_once() {
    let mut rig = Rig::new();
    rig.create("Today");
    assert_eq!(rig.health()["state"], "disabled");
    rig.save_token("expired");
    rig.change_source(json!({"enabled": true, "pollInterval": 3600}));
    let failing = wait_for_state(&rig, "failing");
    assert_eq!(failing["consecutiveFailures"], 1);
    assert_mentions(failing["lastError"].as_str().unwrap(), &["token"]);

    rig.save_token(TOKEN);
    let healthy = wait_for_state(&rig, "healthy");
    assert_eq!(healthy["consecutiveFailures"], 0);
    assert_eq!(healthy["eventsLast24h"], 1);
}

#[test]
fn a_missing_secret_fails_the_poll_by_name() {
    let rig = Rig::with(json!({"secretName": "NOT_SAVED"}));
    assert_mentions(&rig.failed_poll(), &["NOT_SAVED"]);
}

#[test]
fn a_source_that_hangs_holds_up_no_other_nor_its_own_deletion() {
    let (rig, stuck) = (Rig::new(), new_site());
    stuck.server().intercept(|_| Some(Fault::Stall(HOUR)));
    let hanging = rig.draft(json!({"id": "a", "baseUrl": stuck.url(), "enabled": true}));
    rig.app.post("/event-sources", hanging).expect(201);
    eventually("its request", || stuck.server().take_requests().pop());

    rig.create("Goes on");
    assert_eq!(rig.poll(), 1);
    assert_eq!(rig.health()["state"], "never-polled");
    rig.app.delete("/event-sources/a").expect(204);
}

#[test]
fn the_wait_doubles_with_each_further_failure_up_to_a_limit() {
    let waits = |seconds| {
        [0, 1, 2, 3, 5, 99].map(|it| wait_after(it, Duration::from_secs(seconds)).as_secs())
    };
    assert_eq!(waits(1), [1, 1, 2, 4, 16, 16]);
    assert_eq!(waits(60), [60, 60, 120, 240, 900, 900]);
    assert_eq!(waits(3600), [3600; 6]);
}

#[test]
fn the_connection_test_says_who_the_token_is_and_what_it_sees() {
    let rig = Rig::without_source(TestApp::start());
    let mut draft = rig.draft(json!({"projects": []}));
    let report = rig.app.post("/event-sources/test", draft.clone());
    let report = report.expect(200);
    assert_eq!(report["ok"], true, "{report}");
    assert!(report["account"]["login"].is_string());
    let keys = column(report["scopes"].as_array().unwrap(), "/key");
    assert!(keys == json!(["OPS", "WEB"]) || keys == json!(["WEB", "OPS"]));

    draft["token"] = "a-wrong-token".into();
    let report = rig.app.post("/event-sources/test", draft).expect(200);
    assert_eq!(report["ok"], false);
    assert!(!report.to_string().contains("a-wrong-token"));
    assert_eq!(rig.app.get("/event-sources").expect(200)["totalCount"], 0);
}

#[test]
fn a_closed_pipe_hides_no_failed_poll() {
    let mut rig = Rig::with(json!({"id": "a", "enabled": true}));
    rig.add_source(json!({"id": "b", "enabled": true, "secretName": "NOT_SAVED"}));
    let unread = std::io::pipe().unwrap().1;
    let ran = Ran::of(rig.app.command(&["poll"]).stdout(unread));
    ran.expect(1);
    assert_mentions(&ran.stderr, &["NOT_SAVED"]);
}
