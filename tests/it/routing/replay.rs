//! Asking for the stored events that a subscription has missed.

use std::time::Duration;

use axiom::internals::base::clock;
use serde_json::{Value, json};

use super::rig::{dated, event, titled};
use super::{Api, LONG_AGO, Receiver, Rig};

fn replay(rig: &Rig, id: u64, request: Value) -> Value {
    let reply = rig.call("POST", &format!("/subscriptions/{id}/replay"), request);
    reply.expect(200)["count"].take()
}

#[test]
fn what_came_while_it_was_off_or_its_filter_was_wrong_goes_out_once() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let filter = |title| json!({"filterExpression": format!("event.payload.issue.title.contains('{title}')")});
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store([event("WEB-1")]);
    rig.edit(id, filter("lgoin"));
    rig.store([event("WEB-2")]);
    rig.edit(id, json!({"enabled": false}));
    rig.store([event("WEB-3"), titled("WEB-4", "Another")]);
    rig.edit(id, filter("login"));
    rig.edit(id, json!({"enabled": true}));

    assert_eq!(replay(&rig, id, json!({"dryRun": true})), 2);
    assert_eq!(rig.matched(id), ["WEB-1"]);
    assert_eq!(replay(&rig, id, json!({})), 2);
    rig.wait_for(id, 3, "completed");
    assert_eq!(replay(&rig, id, json!({})), 0);
    assert_eq!(receiver.names(), ["WEB-1", "WEB-2", "WEB-3"]);
}

#[test]
fn since_is_included_and_until_is_not_even_before_its_start() {
    let (rig, now) = (Rig::start(), clock::now());
    let ago = |days: u64| now - Duration::from_hours(24 * days);
    rig.store((1..=4).map(|it| dated(&format!("WEB-{it}"), ago(it))));
    let id = rig.subscribe(json!({"routing": [Receiver::accepting().route()]}));
    assert_eq!(replay(&rig, id, json!({})), 0);
    assert_eq!(
        replay(&rig, id, json!({"since": ago(3), "until": ago(1)})),
        2
    );
    assert_eq!(rig.matched(id), ["WEB-2", "WEB-3"]);

    let path = format!("/subscriptions/{id}/replay");
    let backwards = rig.call("POST", &path, json!({"since": ago(1), "until": ago(3)}));
    assert!(backwards.error(400).contains("later than since"));
    rig.call("POST", &path, json!({"since": "today"}))
        .error(400);
    rig.call("POST", "/subscriptions/9/replay", json!({}))
        .error(404);
}

#[test]
fn a_misspelt_dry_run_or_limit_sends_nothing() {
    let rig = Rig::start();
    rig.store([dated("WEB-1", clock::now() - Duration::from_hours(1))]);
    let id = rig.subscribe(json!({}));
    for (written, meant) in [("dry_run", "dryRun"), ("untill", "until")] {
        let request = json!({"since": LONG_AGO, written: true});
        let reply = rig.call("POST", &format!("/subscriptions/{id}/replay"), request);
        assert!(reply.error(400).contains(&format!("write {meant}")));
    }
    assert!(rig.matched(id).is_empty());
}

#[test]
fn the_count_for_an_edit_covers_an_earlier_request_under_the_new_filter() {
    let (rig, now) = (Rig::start(), clock::now());
    let ago = |days: u64| now - Duration::from_hours(24 * days);
    rig.store((1..=4).map(|it| dated(&format!("WEB-{it}"), ago(it))));
    let id =
        rig.subscribe(json!({"enabled": false, "filterExpression": "event.ref.endsWith('3')"}));
    assert_eq!(
        replay(&rig, id, json!({"since": ago(3), "until": ago(1)})),
        1
    );

    let count = |since: Value| {
        let edit = json!({"subscriptionId": id, "filterExpression": "", "since": since});
        let reply = rig.call("POST", "/internal/subscriptions/replay-count", edit);
        reply.expect(200)["count"].take()
    };
    assert_eq!(count(Value::Null), 2);
    assert_eq!(count(json!(ago(2))), 3);
    rig.edit(id, json!({"enabled": true, "filterExpression": ""}));
    replay(&rig, id, json!({"since": ago(2)}));
    assert_eq!(rig.matched(id), ["WEB-1", "WEB-2", "WEB-3"]);
}
