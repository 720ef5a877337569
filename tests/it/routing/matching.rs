//! Which events a subscription gets, and which it must not.

use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::event::{IssuePayload, Payload, RawJson, Timestamp};
use axiom::internals::schema::{EventFiles, Registry};
use serde_json::{Value, json};

use super::rig::{self, dated, event, titled};
use super::{Api, LONG_AGO, Receiver, Rig, assert_says};

const MINUTE: Duration = Duration::from_mins(1);
const NOTHING: [&str; 0] = [];

fn created_on(rig: &Rig, id: u64) -> Timestamp {
    serde_json::from_value(rig.read(&format!("/subscriptions/{id}"))["createdOn"].take()).unwrap()
}

fn count_replay(rig: &Rig, request: Value) -> Value {
    let reply = rig.call("POST", "/internal/subscriptions/replay-count", request);
    reply.expect(200)["count"].take()
}

#[test]
fn only_matches_get_an_entry() {
    let rig = Rig::start();
    let all = rig.subscribe(json!({"filterExpression": " "}));
    let by_type = rig.subscribe(json!({"eventTypes": ["issue.closed", "push"]}));
    let filter = "event.payload.issue.title.contains('cart')";
    let by_filter = rig.subscribe(json!({"filterExpression": filter}));
    let by_both =
        rig.subscribe(json!({"filterExpression": filter, "eventTypes": ["issue.closed"]}));
    let not_true = rig.subscribe(json!({"filterExpression": "event.payload.issue.title"}));
    let mut closed = event("WEB-1/closed");
    let issue = closed.payload.item().unwrap().clone();
    closed.payload = Payload::IssueClosed(IssuePayload { issue });
    rig.store([event("WEB-1"), titled("WEB-2", "Empty cart"), closed]);

    assert_eq!(rig.matched(all), ["WEB-1", "WEB-2", "WEB-1/closed"]);
    assert_eq!(rig.matched(by_type), ["WEB-1/closed"]);
    assert_eq!(rig.matched(by_filter), ["WEB-2"]);
    assert_eq!(rig.matched(by_both), NOTHING);
    assert_eq!(rig.matched(not_true), NOTHING);
}

#[test]
fn me_is_the_account_of_the_source_and_nobody_while_unknown() {
    let rig = Rig::start();
    let id = rig.subscribe(json!({"filterExpression": "event.actor.login == me"}));
    let mut anonymous = event("WEB-1");
    anonymous.actor = None;
    rig.store([anonymous, event("WEB-2")]);
    assert_eq!(rig.matched(id), NOTHING);
    rig.change_source(|it| it.login = Some("ana".to_owned()));
    rig.store([event("WEB-3")]);
    assert_eq!(rig.matched(id), ["WEB-3"]);
}

#[test]
fn a_mention_is_mine_in_whatever_case_it_was_typed() {
    let rig = Rig::paused();
    let mut mention = event("WEB-1");
    mention.source_data = RawJson::of(&json!({"mentions": ["cy", "Sample-Bo"]}));
    rig.store([mention, event("WEB-2")]);
    assert_eq!(rig.read("/stream/events?mine=true")["items"], json!([]));
    rig.change_source(|it| it.login = Some("sample-bo".to_owned()));
    let mine = rig.read("/stream/events?mine=true");
    assert_eq!(mine["totalCount"], 1);
    assert_eq!(mine["items"][0]["sourceEventId"], "WEB-1");
}

#[test]
fn events_stored_while_disabled_or_dated_earlier_are_never_routed() {
    let rig = Rig::start();
    let id = rig.subscribe(json!({"enabled": false}));
    rig.store([event("WEB-1")]);
    rig.edit(id, json!({"enabled": true}));
    rig.store([event("WEB-2"), dated("WEB-3", clock::now() - MINUTE * 10)]);
    rig.edit(id, json!({"enabled": false}));
    rig.store([event("WEB-4")]);
    rig.edit(id, json!({"enabled": true}));
    assert_eq!(rig.matched(id), ["WEB-2"]);
}

#[test]
fn an_edit_applies_from_its_commit_however_far_the_matcher_lags() {
    let rig = Rig::paused();
    let id = rig.subscribe(json!({"filterExpression": "event.sourceEventId.endsWith('/a')"}));
    let store_pair = |key: &str| rig.store(["a", "b"].map(|it| event(&format!("{key}/{it}"))));
    store_pair("WEB-1");
    rig.edit(id, json!({"enabled": false}));
    store_pair("WEB-2");
    rig.edit(
        id,
        json!({"enabled": true, "filterExpression": "event.sourceEventId.endsWith('/b')"}),
    );
    store_pair("WEB-3");
    let late = rig.subscribe(json!({}));
    assert_eq!(rig.matched(id), ["WEB-1/a", "WEB-3/b"]);
    assert_eq!(rig.matched(late), NOTHING);
}

#[test]
fn history_is_not_routed_on_arrival_but_can_be_asked_for() {
    let rig = Rig::start();
    let old = rig.subscribe(json!({"processEventsFrom": LONG_AGO}));
    let added_on = clock::now();
    rig::store(
        &rig.app,
        [dated("WEB-1", added_on - MINUTE), event("WEB-2")],
        added_on,
    );
    assert_eq!(rig.matched(old), ["WEB-2"]);

    assert_eq!(
        count_replay(&rig, json!({"processEventsFrom": LONG_AGO})),
        2
    );
    let asking = rig.subscribe(json!({"processEventsFrom": LONG_AGO, "enabled": false}));
    rig.store([event("WEB-3")]);
    rig.app.routing.catch_up().unwrap();
    assert_eq!(rig.entries(asking).len(), 0);
    rig.edit(asking, json!({"enabled": true}));
    assert_eq!(rig.matched(asking), ["WEB-1", "WEB-2"]);
}

#[test]
fn moving_the_start_earlier_routes_exactly_the_gap_once() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let now = clock::now();
    let ago = |minutes: u32| now - MINUTE * minutes;
    rig.store([50, 40, 30, 20, 10].map(|it| dated(&format!("WEB-1/{it}"), ago(it))));
    let id = rig.subscribe(json!({"enabled": false, "routing": [receiver.route()]}));
    rig.store([event("WEB-1/while-off")]);
    rig.edit(id, json!({"enabled": true}));
    let move_to = |minutes, expected_count: u64| {
        let request = json!({"subscriptionId": id, "processEventsFrom": ago(minutes)});
        assert_eq!(count_replay(&rig, request), expected_count, "{minutes}");
        rig.edit(id, json!({"processEventsFrom": ago(minutes)}));
        rig.wait_for(id, rig.matched(id).len(), "completed");
    };
    move_to(20, 2);
    move_to(20, 0);
    move_to(40, 2);
    move_to(5, 0);
    move_to(45, 0);
    assert_eq!(
        receiver.names(),
        ["WEB-1/20", "WEB-1/10", "WEB-1/40", "WEB-1/30"]
    );
}

#[test]
fn a_long_replay_stays_ahead_of_new_events_of_its_ref() {
    let (rig, receiver) = (Rig::paused(), Receiver::accepting());
    let mut names: Vec<_> = (0..250).map(|it| format!("WEB-1/{it}")).collect();
    rig.store(names.iter().map(|it| event(it)));
    rig.subscribe(json!({"processEventsFrom": LONG_AGO, "routing": [receiver.route()]}));
    names.push("WEB-1/new".to_owned());
    rig.store([event("WEB-1/new")]);
    rig.app.start().unwrap();
    receiver.wait_for(names.len());
    assert_eq!(receiver.names(), names);
}

#[test]
fn the_moment_of_creation_is_read_by_the_clock_of_the_source() {
    for skew in [-600_000, 0, 600_000] {
        let rig = Rig::start();
        rig.change_source(|it| it.clock_skew_millis = skew);
        let id = rig.subscribe(json!({}));
        let there = created_on(&rig, id).as_millis() + skew;
        let whole_second = there - there % 1000;
        let at = |name, millis| dated(name, Timestamp::from_millis(millis));
        rig.store([
            at("WEB-1/before", whole_second - 1),
            at("WEB-1/second-before", whole_second - 1000),
            at("WEB-1/same-second", whole_second),
            at("WEB-1/after", there + 1),
        ]);
        assert_eq!(
            rig.matched(id),
            ["WEB-1/same-second", "WEB-1/after"],
            "{skew}"
        );
        rig.edit(id, json!({"processEventsFrom": LONG_AGO}));
        assert_eq!(rig.matched(id).len(), 4, "{skew}");
    }
}

#[test]
fn an_invalid_event_is_routed_like_the_rest() {
    let files = EventFiles::embedded();
    let mut definitions = files.json("defs.json").unwrap();
    definitions["$defs"]["NormalizedIssue"]["properties"]["title"]["maxLength"] = 3.into();
    let strict = Registry::from_files(files.with("defs.json", definitions.to_string()));
    let (rig, receiver) = (Rig::paused_with(strict.unwrap()), Receiver::accepting());
    rig.app.start().unwrap();
    rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store([event("WEB-1")]);
    let delivered = super::receiver::body(&receiver.wait_for(1)[0]);
    assert!(delivered["validationErrors"][0].is_string(), "{delivered}");
}

#[test]
fn a_filter_that_fails_routes_nothing_until_it_is_mended_and_retried() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let nest = "[1,2,3,4,5,6,7,8].stream().anyMatch(x -> ".repeat(20) + "false" + &")".repeat(20);
    let costly = rig.subscribe(json!({"filterExpression": nest, "eventTypes": ["issue.created"]}));
    let broken = "event.payload.issue.title > 3";
    let id = rig.subscribe(json!({"filterExpression": broken, "routing": [receiver.route()]}));
    rig.store([event("WEB-1"), event("WEB-2")]);
    assert_says(
        &rig.wait_for(costly, 2, "filter_error")[0]["errorMessage"],
        "steps",
    );
    let entries = rig.wait_for(id, 2, "filter_error");
    assert_says(&entries[0]["errorMessage"], "column");
    assert_eq!(rig.retry(&entries[0]).expect(200)["status"], "filter_error");
    assert_eq!(receiver.names(), NOTHING);

    rig.edit(
        id,
        json!({"filterExpression": "event.payload.issue.number == 'WEB-2'"}),
    );
    rig.retry(&entries[0]).expect(204);
    rig.retry(&entries[1]).expect(200);
    assert_eq!(rig.wait_for(id, 1, "completed").len(), 1);
    assert_eq!(receiver.names(), ["WEB-2"]);
}
