//! The real binary: kills, hangs, polls and its environment.

use std::collections::HashSet;
use std::time::Duration;

use axiom::internals::service::Service;

use axiom::internals::base::DataDir;
use axiom::internals::base::clock;
use axiom::internals::event::Timestamp;
use axiom::internals::simulator::Reply;
use axiom::internals::simulator::jira::catalog::ANA;
use serde_json::json;
use tokio::net::TcpSocket;

use super::receiver::{body, name};
use super::rig::{self, event};
use super::site::{DAY, add_jira, poll};
use super::{Api, LONG_AGO, Receiver, assert_says, list, text};
use crate::support::TestApp;

/// Stores events in the folder of a stopped instance, and matches none of them.
fn store_unmatched(axiom: &TestApp, names: &[&str]) {
    let app = Service::open(DataDir::at(axiom.data_dir()).unwrap(), &drop).unwrap();
    rig::store(&app, names.iter().map(|it| event(it)), Timestamp::MIN);
    app.stop();
}

#[test]
fn after_an_outage_and_a_kill_every_event_arrives_in_order_under_the_same_id() {
    // Bound but not listening: it refuses connections, and no other test can take its port.
    let down = TcpSocket::new_v4().unwrap();
    down.set_reuseaddr(true).unwrap();
    down.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = down.local_addr().unwrap();
    let mut axiom = TestApp::start();
    let id = axiom
        .subscribe(json!({"routing": [{"type": "webhook", "url": format!("http://{address}")}]}));
    let jira = add_jira(&axiom);
    let issues = ["One", "Two", "Three"].map(|it| jira.world().create("WEB", ANA, it));
    for comment in ["a", "b", "c"] {
        issues
            .iter()
            .for_each(|&it| _ = jira.world().act(it, ANA).comment(comment));
    }
    poll(&axiom, 12);
    assert_says(
        &axiom.wait_for(id, 3, "failed")[0]["errorMessage"],
        "Cannot reach",
    );

    axiom.kill();
    let receiver = Receiver::on_port(address.port(), |_| Reply::empty(200));
    axiom.restart();
    let entries = axiom.wait_for(id, 12, "completed");
    let requests = receiver.requests();
    assert_eq!(requests.len(), 12);
    for of_ref in ["WEB-1", "WEB-2", "WEB-3"] {
        let stored = entries
            .iter()
            .filter(|it| text(&it["eventRef"]).ends_with(of_ref));
        let received = requests
            .iter()
            .filter(|it| text(&body(it)["ref"]).ends_with(of_ref));
        for (index, (entry, request)) in stored.zip(received).enumerate() {
            assert_eq!(body(request)["id"], entry["eventId"]);
            let outcomes = list(&entry["outcomes"]);
            assert_eq!(outcomes.len() > 1, index == 0, "{entry}");
            assert!(
                outcomes
                    .iter()
                    .all(|it| it["deliveryId"].as_str() == request.header("webhook-id"))
            );
        }
    }
}

#[test]
fn a_kill_before_matching_or_in_mid_delivery_loses_nothing() {
    let (receiver, release) = Receiver::hanging();
    let mut axiom = TestApp::start();
    let id = axiom.subscribe(json!({"routing": [receiver.route()]}));
    axiom.kill();
    store_unmatched(&axiom, &["WEB-1", "WEB-1/later"]);
    axiom.restart();
    receiver.wait_for(1);
    axiom.kill();
    drop(release);
    axiom.restart();
    axiom.wait_for(id, 2, "completed");
    assert_eq!(receiver.names(), ["WEB-1", "WEB-1", "WEB-1/later"]);
    let requests = receiver.requests();
    assert_eq!(
        requests[0].header("webhook-id"),
        requests[1].header("webhook-id")
    );

    axiom.kill();
    store_unmatched(&axiom, &["WEB-1/last"]);
    axiom.restart();
    axiom.wait_for(id, 3, "completed");
    assert_eq!(
        receiver.names()[3..],
        ["WEB-1/last"],
        "what was delivered is not sent again"
    );
}

#[test]
fn a_kill_forgets_no_done_route_no_wait_and_no_request_for_stored_events() {
    let (done, (refusing, switch)) = (Receiver::accepting(), Receiver::switched());
    let mut axiom = TestApp::stopped();
    store_unmatched(&axiom, &["WEB-1", "WEB-1/later"]);
    axiom.restart();
    let id = axiom.subscribe(json!({
        "enabled": false, "processEventsFrom": LONG_AGO,
        "routing": [done.route(), refusing.route()],
    }));
    axiom.restart();
    axiom.edit(id, json!({"enabled": true}));
    let entries = axiom.wait_for(id, 1, "failed");
    axiom.restart();
    assert_eq!(axiom.entries(id)[0], entries[0]);

    *switch.lock() = true;
    axiom.retry(&entries[0]).expect(200);
    axiom.wait_for(id, 2, "completed");
    assert_eq!(done.names(), ["WEB-1", "WEB-1/later"]);
    assert_eq!(refusing.names(), ["WEB-1", "WEB-1", "WEB-1/later"]);
}

#[test]
fn a_kill_as_a_poll_ends_loses_no_delivery() {
    let receiver = Receiver::accepting();
    let mut axiom = TestApp::start();
    let id = axiom.subscribe(json!({"routing": [receiver.route()]}));
    let jira = add_jira(&axiom);
    for _ in 0..3 {
        (0..20).for_each(|_| _ = jira.world().create("WEB", ANA, "New"));
        poll(&axiom, 20);
        axiom.restart();
    }
    axiom.wait_for(id, 60, "completed");
    let requests = receiver.requests();
    let deliveries = requests
        .iter()
        .map(|it| (name(it), it.header("webhook-id")));
    let names = receiver.names().into_iter();
    assert_eq!(names.collect::<HashSet<_>>().len(), 60);
    assert_eq!(deliveries.collect::<HashSet<_>>().len(), 60);
}

#[test]
fn adding_a_source_with_30_days_of_history_fires_nothing() {
    let (axiom, receiver) = (TestApp::start(), Receiver::accepting());
    let id = axiom.subscribe(json!({"processEventsFrom": LONG_AGO, "routing": [receiver.route()]}));
    let jira = add_jira(&axiom);
    for days in (1..30).rev() {
        let mut world = jira.world();
        world.backdate = Some(clock::now() - DAY * days);
        world.create("WEB", ANA, "Old");
        world.backdate = None;
    }
    poll(&axiom, 29);
    jira.world().create("WEB", ANA, "New");
    poll(&axiom, 1);
    receiver.wait_for(1);
    assert_eq!(axiom.entries(id).len(), 1);
    assert_eq!(receiver.names(), ["WEB-30-created"]);
}

#[test]
fn what_a_project_did_before_it_was_added_is_history() {
    let (axiom, receiver) = (TestApp::start(), Receiver::accepting());
    let id = axiom.subscribe(json!({"processEventsFrom": LONG_AGO, "routing": [receiver.route()]}));
    let jira = add_jira(&axiom);
    let later = || {
        poll(&axiom, 0);
        jira.world().clock.advance(Duration::from_mins(10));
    };
    later();
    jira.world().add_project("APP", "Service");
    let issue = jira.world().create("APP", ANA, "Elsewhere");
    later();

    let path = format!("/event-sources/{}", rig::SOURCE);
    let mut source = axiom.read(&path);
    source["configuration"]["projects"] = json!(["WEB", "APP"]);
    axiom.call("PUT", &path, source.clone()).expect(200);
    source["ingestFrom"] = json!(clock::now() - DAY * 60);
    axiom.call("PUT", &path, source).expect(200);
    poll(&axiom, 1);
    jira.world().act(issue, ANA).comment("Now");
    poll(&axiom, 1);
    let request = &receiver.wait_for(1)[0];
    assert_eq!(body(request)["type"], "issue.comment.created");
    assert_eq!(axiom.entries(id).len(), 1);
}

#[cfg(unix)]
#[test]
fn an_archive_under_a_tilde_is_in_the_home_folder() {
    let mut axiom = TestApp::stopped();
    store_unmatched(&axiom, &["WEB-1"]);
    axiom.restart();
    axiom.try_route(json!({"type": "archive", "path": "~/events.jsonl"}));
    let lines = super::json_lines(axiom.scratch("home/events.jsonl"));
    assert_eq!(lines[0]["event"], axiom.newest_event());
}

#[cfg(unix)]
#[test]
fn a_hanging_receiver_or_command_delays_no_other_subscription_no_poll_and_no_stop() {
    let ((hanging, _release), healthy) = (Receiver::hanging(), Receiver::accepting());
    let mut axiom = TestApp::start();
    let command = super::command::shell(&axiom.scratch(""), "touch started; sleep 100");
    let mut stuck = vec![axiom.subscribe(json!({"routing": [command]}))];
    stuck.extend((0..8).map(|_| axiom.subscribe(json!({"routing": [hanging.route()]}))));
    axiom.subscribe(json!({"routing": [healthy.route()]}));
    let jira = add_jira(&axiom);
    for count in 1..=2 {
        jira.world().create("WEB", ANA, "New");
        poll(&axiom, 1);
        hanging.wait_for(8);
        crate::support::eventually("the command", || {
            axiom.scratch("started").exists().then_some(())
        });
        healthy.wait_for(count);
    }
    for id in stuck {
        assert_eq!(axiom.health(id)["counts"]["pending"], 2);
    }
    axiom.stop();
}

#[cfg(unix)]
#[test]
fn a_command_inherits_no_token() {
    let tokens = [
        "JIRA_API_TOKEN",
        "GH_TOKEN",
        "GITHUB_TOKEN",
        "AXIOM_TOKEN",
        "COPY_OF_A_SECRET",
    ];
    let mut axiom = TestApp::stopped();
    axiom
        .env
        .extend(tokens.map(|it| (it.to_owned(), format!("value of {it}"))));
    axiom.env.push(("ORDINARY".to_owned(), "kept".to_owned()));
    store_unmatched(&axiom, &["WEB-1"]);
    axiom.restart();
    axiom.add_secret("SAVED", "value of COPY_OF_A_SECRET");
    let script = format!("echo $ORDINARY ${}", tokens.join(" $"));
    let outcome = axiom.try_route(super::command::shell(&axiom.scratch(""), &script));
    assert_eq!(outcome["answer"]["body"], "kept\n");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_desktop_notify_says_so() {
    let mut axiom = TestApp::stopped();
    store_unmatched(&axiom, &["WEB-1"]);
    axiom.restart();
    let outcome = axiom.try_route(json!({"type": "notify"}));
    assert_says(&outcome["errorMessage"], "no desktop");
    assert_eq!(
        outcome["sent"]["body"],
        "Sample Ana created WEB-1: Fix the login page"
    );
}
