//! Nobody meets a notice without having asked for it.

use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::ingest::Notices;
use axiom::internals::store::Seq;
use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::notice;
use crate::routing::Api;
use crate::routing::receiver::Receiver;
use crate::routing::rig::{Rig, event};

const LONG_AGO: &str = "2000-01-01T00:00:00Z";

fn give(rig: &Rig, name: &str) {
    let giver = Notices::new(rig.app.store.clone(), rig.app.registry.clone());
    giver.give(notice(name)).unwrap();
}

/// It holds the events WEB-1 and WEB-2, and one notice.
fn rig_with_a_notice() -> Rig {
    let rig = Rig::start();
    rig.store([event("WEB-1"), event("WEB-2")]);
    give(&rig, "old");
    rig
}

fn sum(counts: impl IntoIterator<Item = Value>) -> u64 {
    counts.into_iter().map(|it| it.as_u64().unwrap()).sum()
}

/// Every way to list or count events agrees on how many the query finds.
#[track_caller]
fn check_lists(rig: &Rig, query: &str, expected: u64) {
    let read = |path: &str| rig.read(&format!("{path}{query}"));
    let items = |value: Value| value.as_array().unwrap().clone();
    let buckets = items(read("/stream/events/histogram?"));
    let edges = json!({"edges": [LONG_AGO, clock::now() + Duration::from_hours(1)]});
    let bars = rig.call("POST", &format!("/internal/events/bars?{query}"), edges);
    let export = rig.call(
        "GET",
        &format!("/internal/events/export?{query}"),
        json!({}),
    );
    let counts = [
        sum([read("/stream/events?")["totalCount"].take()]),
        items(read("/stream/events?")["items"].take()).len() as u64,
        sum([read("/internal/events?")["totalCount"].take()]),
        sum([read("/internal/events/arrivals?storedAfter=0&")["count"].take()]),
        sum(buckets.iter().map(|it| it["count"].clone())),
        sum(items(bars.expect(200))),
        String::from_utf8_lossy(&export.bytes).lines().count() as u64,
    ];
    assert_eq!(counts, [expected; 7], "{query}");
}

#[test]
fn lists_show_notices_only_when_asked_for_their_source_or_type() {
    let rig = rig_with_a_notice();
    for (query, expected) in [
        ("", 2),
        ("filterType=", 2),
        ("invalid=false", 2),
        ("q=CHAT_KEY", 0),
        ("filterEventSourceId=system", 1),
        ("filterEventSourceId=system&q=chat_key", 1),
        ("filterType=secret.", 1),
    ] {
        check_lists(&rig, query, expected);
    }
    assert_eq!(rig.app.overview().unwrap().event_count, 2);
    assert_eq!(rig.read("/internal/events")["log"]["removedCount"], 0);
}

#[test]
fn a_filter_asks_for_them_only_by_name() {
    let rig = rig_with_a_notice();
    for (filter, expected) in [
        ("", 2),
        ("true", 2),
        ("event.type != 'push'", 2),
        ("event.actor.login != 'system'", 2),
        ("!(event.type == 'source.failing')", 2),
        ("event.source == 'system'", 1),
        ("'system' == event.eventSourceId && true", 1),
        ("event.type.startsWith('secret.')", 1),
        ("['push', 'secret.expiring'].contains(event.type)", 1),
        (
            "event.type == 'secret.expiring' || event.source == 'jira'",
            3,
        ),
    ] {
        let encoded = String::from_iter(byte_serialize(filter.as_bytes()));
        check_lists(&rig, &format!("filter={encoded}"), expected);
        let mut live = rig.app.follow_events(Some(filter), Some(Seq(0))).unwrap();
        let streamed = live.read_batch(&Default::default()).unwrap();
        assert_eq!(streamed.len() as u64, expected, "{filter}");
    }
}

#[test]
fn only_a_subscription_that_names_the_type_gets_a_notice() {
    let (rig, receiver) = (rig_with_a_notice(), Receiver::accepting());
    let subscribe = |types: &[&str], filter: &str| {
        let routing = [receiver.route()];
        rig.subscribe(json!({"eventTypes": types, "filterExpression": filter, "routing": routing}))
    };
    let all = subscribe(&[], "");
    let by_filter = subscribe(&[], "event.type == 'secret.expiring'");
    let naming = subscribe(&["secret.expiring"], "");
    give(&rig, "new");
    assert_eq!(rig.matched(all), [""; 0]);
    assert_eq!(rig.matched(by_filter), [""; 0]);
    assert_eq!(rig.matched(naming), ["new"]);
    let warning = rig.read(&format!("/subscriptions/{by_filter}"))["warnings"][0].to_string();
    assert!(
        warning.contains("not among the chosen event types"),
        "{warning}"
    );

    for id in [all, naming] {
        rig.edit(id, json!({"processEventsFrom": LONG_AGO}));
    }
    assert_eq!(rig.matched(all), ["WEB-1", "WEB-2"]);
    assert_eq!(rig.matched(naming), ["old", "new"]);
}

#[test]
fn a_preview_and_a_count_agree_with_that() {
    let rig = rig_with_a_notice();
    for (types, stored, matched) in [(json!([]), 2, 2), (json!(["secret.expiring"]), 3, 1)] {
        for filter in ["", "true"] {
            let rule = json!({"eventTypes": types, "filterExpression": filter});
            let preview = rig.call("POST", "/subscriptions/preview", rule).expect(200);
            assert_eq!(preview["totalCount"], stored);
            assert_eq!(preview["results"].as_array().unwrap().len(), stored);
            assert_eq!(preview["totalMatched"], matched);
        }
        let draft = json!({"name": "Old", "eventTypes": types, "processEventsFrom": LONG_AGO});
        let counted = (rig.app).count_replay(None, serde_json::from_value(draft).unwrap(), None);
        assert_eq!(counted.unwrap(), matched);
    }
}
