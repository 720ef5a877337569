//! Attempts, their order, and what the ledger shows of them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::event::Timestamp;
use axiom::internals::routing::{SubscriptionId, tables as db};
use axiom::internals::simulator::Reply;
use axiom::internals::store::Seq;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::receiver::{busy, name};
use super::rig::{SOURCE, event};
use super::site::add_jira;
use super::{Api, Receiver, Rig, assert_says, list, merged, text};
use crate::support::eventually;

fn exhausted_count(rig: &Rig) -> u64 {
    rig.app
        .routing
        .trouble()
        .unwrap()
        .iter()
        .map(|it| it.exhausted)
        .sum()
}

fn wait_of(entry: &Value) -> Duration {
    let time = |member| text(&entry[member]).parse::<Timestamp>().unwrap();
    time("nextAttemptAt").since(time("lastAttemptAt"))
}

#[test]
fn a_retry_skips_the_routes_that_are_done_wherever_they_have_moved() {
    let rig = Rig::start();
    let (first, (second, switch), third) = (
        Receiver::accepting(),
        Receiver::switched(),
        Receiver::accepting(),
    );
    let id = rig.subscribe(json!({"routing": [first.route(), second.route(), third.route()]}));
    rig.store([event("WEB-1")]);
    let entry = rig.wait_for(id, 1, "failed").remove(0);
    assert_says(&entry["errorMessage"], "HTTP 503");
    assert_eq!(wait_of(&entry), Duration::from_hours(1));
    assert_eq!(third.requests().len(), 0);
    assert_eq!(
        rig.read("/stream/processing/failures")["items"],
        json!([entry])
    );

    let routes = rig.read(&format!("/subscriptions/{id}"))["routing"].take();
    rig.edit(id, json!({"routing": [routes[2], routes[1], routes[0]]}));
    *switch.lock() = true;
    rig.retry(&entry).expect(200);
    rig.wait_for(id, 1, "completed");
    assert_eq!(
        [&first, &second, &third].map(|it| it.requests().len()),
        [1, 2, 1]
    );

    let ledger = rig.read(&format!(
        "/stream/events/{}/processing",
        text(&entry["eventId"])
    ));
    let done = &ledger["items"][0];
    assert_eq!(ledger["totalCount"], 1);
    let members = [
        "id",
        "subscriptionId",
        "subscriptionName",
        "attemptCount",
        "maxAttempts",
        "errorMessage",
        "nextAttemptAt",
    ];
    assert_eq!(
        json!(members.map(|it| &done[it])),
        json!([entry["id"], id, "Test", 2, 10, null, null])
    );
    let runs = list(&done["outcomes"]).iter();
    let runs: Vec<_> = runs
        .map(|it| json!([it["attempt"], it["routeId"], it["answer"]["status"]]))
        .collect();
    let run = |attempt, route: usize, status| json!([attempt, routes[route]["id"], status]);
    assert_eq!(
        runs,
        [
            run(1, 0, 204),
            run(1, 1, 503),
            run(2, 2, 204),
            run(2, 1, 204)
        ]
    );

    rig.retry(done).error(409);
    rig.retry(&json!({"eventId": done["eventId"], "id": 99}))
        .error(404);
    rig.retry(&json!({"eventId": "none", "id": done["id"]}))
        .error(404);
    assert_eq!(rig.read("/stream/processing/failures")["totalCount"], 0);
}

#[test]
fn a_retry_uses_a_mended_address_even_while_disabled() {
    let (rig, mended) = (Rig::start(), Receiver::accepting());
    let wrong = Receiver::answering(|_| busy());
    let id = rig.subscribe(json!({"routing": [wrong.route()]}));
    rig.store([event("WEB-1")]);
    let entry = rig.wait_for(id, 1, "failed").remove(0);
    let route = merged(
        mended.route(),
        json!({"id": entry["outcomes"][0]["routeId"]}),
    );
    rig.edit(id, json!({"routing": [route], "enabled": false}));
    rig.retry(&entry).expect(200);
    rig.wait_for(id, 1, "completed");
    let ids = |it: &Receiver| {
        let requests = it.requests().into_iter();
        Vec::from_iter(requests.map(|it| it.header("webhook-id").unwrap().to_owned()))
    };
    assert_eq!(ids(&mended), ids(&wrong));
}

#[test]
fn deliveries_that_fail_together_are_not_retried_together() {
    let (rig, receiver) = (Rig::start(), Receiver::answering(|_| Reply::empty(500)));
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store((0..30).map(|it| event(&format!("WEB-{it}"))));
    let waits: HashSet<_> = rig.wait_for(id, 30, "failed").iter().map(wait_of).collect();
    assert!(waits.len() > 9, "the schedule alone has nine: {waits:?}");
}

/// Subscriptions whose one entry is `failed`, `exhausted` and `filter_error`, of the events
/// `WEB-1` to `WEB-3`.
fn one_of_each_failure(rig: &Rig, refusing: &Receiver) -> [u64; 3] {
    let missing = json!({"type": "command", "argv": [rig.folder.path().join("missing")]});
    [
        ("WEB-1", "true", refusing.route(), "failed"),
        ("WEB-2", "true", missing, "exhausted"),
        ("WEB-3", "event.ref > 3", refusing.route(), "filter_error"),
    ]
    .map(|(name, condition, route, status)| {
        let filter = format!("event.sourceEventId == '{name}' && {condition}");
        let id = rig.subscribe(json!({"filterExpression": filter, "routing": [route]}));
        rig.store([event(name)]);
        rig.wait_for(id, 1, status);
        id
    })
}

#[test]
fn all_that_needs_attention_is_listed_and_retried_by_subscription() {
    let (rig, (receiver, switch)) = (Rig::start(), Receiver::switched());
    let [failed, exhausted, broken] = one_of_each_failure(&rig, &receiver);
    let listed = || rig.read("/stream/processing/failures")["items"].take();
    let [first, second, third] = [failed, exhausted, broken].map(|it| rig.entries(it).remove(0));
    assert_eq!(listed(), json!([third, second, first]));

    *switch.lock() = true;
    let mend_and_retry = |id, changes| {
        rig.edit(id, changes);
        let reply = rig.call("POST", &format!("/subscriptions/{id}/retry"), json!({}));
        assert_eq!(reply.expect(200), json!({"retriedCount": 1}));
        rig.wait_for(id, 1, "completed");
    };
    mend_and_retry(exhausted, json!({"routing": [receiver.route()]}));
    assert_eq!(listed(), json!([third, first]));
    mend_and_retry(broken, json!({"filterExpression": ""}));
    mend_and_retry(failed, json!({}));
    assert_eq!(listed(), json!([]));
    assert_eq!(receiver.names(), ["WEB-1", "WEB-2", "WEB-3", "WEB-1"]);
}

#[test]
fn each_failure_keeps_its_event_until_it_is_dismissed() {
    let (rig, receiver) = (Rig::start(), Receiver::answering(|_| busy()));
    let _jira = add_jira(&rig);
    let ids = one_of_each_failure(&rig, &receiver);
    let failures = || rig.read("/stream/processing/failures")["totalCount"].take();
    let expire = || {
        rig.app
            .expire_events(clock::now() + Duration::from_secs(1))
            .unwrap()
    };
    // Only the notice of the exhausted delivery goes.
    assert_eq!((expire(), failures()), (1, 3.into()));
    assert_eq!(rig.read("/stream/events")["totalCount"], 3);

    let exhausted = rig.entries(ids[1]).remove(0);
    let (event, entry) = (text(&exhausted["eventId"]), &exhausted["id"]);
    let dismiss = || {
        rig.call(
            "POST",
            &format!("/stream/events/{event}/processing/{entry}/dismiss"),
            json!({}),
        )
    };
    assert_eq!(dismiss().expect(200)["status"], "dismissed");
    dismiss().error(409);
    let all = rig.call(
        "POST",
        &format!("/subscriptions/{}/dismiss", ids[2]),
        json!({}),
    );
    assert_eq!(all.expect(200), json!({"dismissedCount": 1}));
    assert_eq!(expire(), 2);
    assert_eq!(ids.map(|it| rig.entries(it).len()), [1, 0, 0]);
    assert_eq!(failures(), 1);

    let with_its_events = format!("/event-sources/{SOURCE}?deleteEvents=true");
    rig.call("DELETE", &with_its_events, json!({})).expect(204);
    assert_eq!(failures(), 0);
}

#[test]
fn routes_that_are_edited_during_an_attempt_apply_to_the_rest_of_it() {
    for has_second_route in [true, false] {
        let (rig, (slow, release)) = (Rig::start(), Receiver::hanging());
        let (removed, added) = (Receiver::accepting(), Receiver::accepting());
        let mut routes = vec![slow.route()];
        routes.extend(has_second_route.then(|| removed.route()));
        let id = rig.subscribe(json!({"routing": routes}));
        rig.store([event("WEB-1")]);
        slow.wait_for(1);
        rig.edit(id, json!({"routing": [slow.route(), added.route()]}));
        drop(release);
        assert_eq!(rig.wait_for(id, 1, "completed")[0]["attemptCount"], 1);
        assert_eq!(
            [&slow, &removed, &added].map(|it| it.requests().len()),
            [1, 0, 1]
        );
    }
}

#[test]
fn a_later_event_waits_for_an_earlier_one_of_its_ref_until_that_is_exhausted() {
    let rig = Rig::start();
    let receiver = Receiver::answering(|it| {
        if name(it) == "WEB-1" {
            busy()
        } else {
            Reply::empty(200)
        }
    });
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store([event("WEB-1"), event("WEB-1/later"), event("WEB-2")]);
    let entries = rig.wait_for(id, 1, "completed");
    rig.retry(&entries[1]).error(409);
    for attempts in 1..10 {
        let entries = rig.wait_for(id, 1, "failed");
        assert_eq!(entries[0]["attemptCount"], attempts);
        assert_eq!(entries[1]["status"], "pending");
        assert_eq!(exhausted_count(&rig), 0);
        rig.retry(&entries[0]).expect(200);
    }
    let entries = rig.wait_for(id, 2, "completed");
    assert_eq!(entries[0]["status"], "exhausted");
    assert_eq!(entries[0]["nextAttemptAt"], Value::Null);
    assert_eq!(list(&entries[0]["outcomes"]).len(), 10);
    assert_eq!(rig.health(id)["counts"]["exhausted"], 1);
    assert_eq!(exhausted_count(&rig), 1);

    rig.retry(&entries[0]).expect(200);
    assert_eq!(rig.wait_for(id, 1, "exhausted")[0]["attemptCount"], 11);
}

#[test]
fn each_ref_stays_in_order_through_any_mix_of_failures() {
    let rig = Rig::start();
    let accepted = Arc::new(Mutex::new(Vec::new()));
    let mut random = fastrand::Rng::with_seed(5);
    let names: Vec<_> = (0..40)
        .map(|it| format!("WEB-{}/{it}", random.u8(..5)))
        .collect();
    let refusals = names
        .iter()
        .map(|it| (it.clone(), random.u8(..5).saturating_sub(2)));
    let (refusals, log) = (
        Mutex::new(refusals.collect::<HashMap<_, _>>()),
        Arc::clone(&accepted),
    );
    let receiver = Receiver::answering(move |request| {
        if let Some(left @ 1..) = refusals.lock().get_mut(&name(request)) {
            *left -= 1;
            return busy();
        }
        log.lock().push(name(request));
        Reply::empty(200)
    });
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    let mut batches = names.chunks(7);
    let mut retried = 0;
    eventually("every delivery", || {
        rig.store(
            batches
                .next()
                .unwrap_or_default()
                .iter()
                .map(|it| event(it)),
        );
        let reply = rig.call("POST", &format!("/subscriptions/{id}/retry"), json!({}));
        retried += reply.expect(200)["retriedCount"].as_u64().unwrap();
        (rig.health(id)["counts"]["completed"] == names.len()).then_some(())
    });
    assert!(retried > 10, "{retried}");
    let by_ref = |mut names: Vec<String>| {
        names.sort_by_key(|it| it[..5].to_owned());
        names
    };
    assert_eq!(by_ref(accepted.lock().clone()), by_ref(names));
}

#[test]
fn disabling_holds_open_deliveries_and_deleting_drops_them() {
    let rig = Rig::paused();
    let (held, other) = (Receiver::accepting(), Receiver::accepting());
    let id = rig.subscribe(json!({"routing": [held.route()]}));
    let other_id = rig.subscribe(json!({"routing": [other.route()]}));
    rig.store([event("WEB-1")]);
    rig.edit(id, json!({"enabled": false}));
    rig.app.start().unwrap();
    rig.wait_for(other_id, 1, "completed");
    assert_eq!(rig.entries(id)[0]["status"], "pending");
    assert_eq!(held.requests().len(), 0);
    rig.edit(id, json!({"enabled": true}));
    held.wait_for(1);

    let (stuck, _switch) = Receiver::switched();
    rig.edit(id, json!({"routing": [stuck.route()]}));
    rig.edit(other_id, json!({"enabled": false}));
    rig.store((0..600).map(|it| event(&format!("WEB-2/{it}"))));
    rig.app.routing.catch_up().unwrap();
    rig.call("DELETE", &format!("/subscriptions/{id}"), json!({}))
        .expect(204);
    eventually("the sweep", || {
        let snapshot = rig.app.store.read().unwrap();
        let mut entries =
            (1..=601).map(|seq| db::delivery_of(&snapshot, Seq(seq), SubscriptionId(id)).unwrap());
        entries.all(|it| it.is_none()).then_some(())
    });
    assert_eq!(rig.entries(other_id).len(), 1);
}

#[test]
fn retention_spares_an_event_until_it_is_delivered() {
    let (rig, receiver) = (Rig::paused(), Receiver::accepting());
    let filter = "event.sourceEventId == 'WEB-1'";
    let id = rig.subscribe(json!({"filterExpression": filter, "routing": [receiver.route()]}));
    rig.store([event("WEB-1"), event("WEB-2")]);
    let purge = || {
        rig.app
            .expire_events(clock::now() + Duration::from_secs(1))
            .unwrap()
    };
    assert_eq!(purge(), 1, "even though nothing was matched yet");
    rig.app.start().unwrap();
    rig.wait_for(id, 1, "completed");
    assert_eq!(receiver.names(), ["WEB-1"]);
    assert_eq!(purge(), 1);
    assert_eq!(rig.health(id)["counts"]["completed"], 0);
}
