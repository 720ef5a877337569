//! A 429 holds all that goes to its receiver.

use axiom::internals::simulator::Reply;
use serde_json::json;

use super::rig::event;
use super::site::{add_jira, poll};
use super::{Api, Receiver, Rig};
use crate::support::{TestApp, eventually};
use axiom::internals::simulator::jira::catalog::ANA;

#[test]
fn a_429_holds_every_event_and_subscription_of_that_receiver_and_no_other() {
    let limited = Receiver::answering(|_| Reply::empty(429).with_header("Retry-After", 600));
    let (mut axiom, other) = (TestApp::start(), Receiver::accepting());
    let first = axiom.subscribe(json!({"routing": [other.route(), limited.route()]}));
    let jira = add_jira(&axiom);
    let wait_until_held = |axiom: &TestApp, id, count| {
        eventually("all to be held", || {
            let entries = axiom.entries(id).into_iter();
            (entries.filter(|it| it["nextAttemptAt"].is_string()).count() == count).then_some(())
        })
    };
    (0..30).for_each(|_| _ = jira.world().create("WEB", ANA, "New"));
    poll(&axiom, 30);
    wait_until_held(&axiom, first, 30);
    assert_eq!([&other, &limited].map(|it| it.requests().len()), [30, 1]);
    assert_eq!(axiom.entries(first)[0]["attemptCount"], 0);

    axiom.restart();
    axiom.add_secret("HOOK", &limited.url());
    let second =
        axiom.subscribe(json!({"routing": [{"type": "webhook", "url": "${secret:HOOK}"}]}));
    jira.world().create("WEB", ANA, "Later");
    poll(&axiom, 1);
    wait_until_held(&axiom, second, 1);
    assert_eq!(limited.requests().len(), 1);
}

#[test]
fn when_the_hold_ends_everything_goes_out_once() {
    let calls = parking_lot::Mutex::new(0..);
    let receiver = Receiver::answering(move |_| match calls.lock().next() {
        Some(0) => Reply::empty(429).with_header("Retry-After", 1),
        _ => Reply::empty(204),
    });
    let axiom = TestApp::start();
    let id = axiom.subscribe(json!({"routing": [receiver.route()]}));
    let jira = add_jira(&axiom);
    (0..10).for_each(|_| _ = jira.world().create("WEB", ANA, "New"));
    poll(&axiom, 10);
    axiom.wait_for(id, 10, "completed");
    assert_eq!(receiver.requests().len(), 11);
}

#[test]
fn a_retry_or_a_new_address_ends_the_wait_and_the_next_429_holds_again() {
    let status = std::sync::Arc::new(parking_lot::Mutex::new(503));
    let answer = std::sync::Arc::clone(&status);
    let receiver =
        Receiver::answering(move |_| Reply::empty(*answer.lock()).with_header("Retry-After", 3600));
    let rig = Rig::start();
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    let retry_all = || {
        rig.call("POST", &format!("/subscriptions/{id}/retry"), json!({}))
            .expect(200)
    };
    let wait_until_held = || {
        eventually("all to be held", || {
            rig.entries(id)
                .iter()
                .all(|it| it["nextAttemptAt"].is_string())
                .then_some(())
        })
    };
    rig.store((0..10).map(|it| event(&format!("WEB-{it}"))));
    rig.wait_for(id, 10, "failed");

    *status.lock() = 429;
    retry_all();
    wait_until_held();
    assert_eq!(receiver.requests().len(), 11);

    let mended = Receiver::accepting();
    let mut routes = rig.read(&format!("/subscriptions/{id}"))["routing"].take();
    routes[0]["url"] = mended.url().into();
    rig.edit(id, json!({"routing": routes}));
    rig.wait_for(id, 9, "completed");
    retry_all();
    rig.wait_for(id, 10, "completed");
    assert_eq!([&receiver, &mended].map(|it| it.requests().len()), [11, 10]);
}
