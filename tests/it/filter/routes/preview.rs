//! `/subscriptions/preview`.

use serde_json::{Value, json};

use super::{app_with, name, sample, six_events};
use crate::support::TestApp;

/// `expected` names the results in order, those that match in upper case.
#[track_caller]
fn check(app: &TestApp, request: Value, expected: &str, total_matched: u64) -> Value {
    let reply = app.post("/subscriptions/preview", request).expect(200);
    let shown = |result: &Value| match result["matched"].as_bool().unwrap() {
        true => name(&result["event"]).to_uppercase(),
        false => name(&result["event"]).to_owned(),
    };
    let results = reply["results"].as_array().unwrap();
    assert_eq!(results.iter().map(shown).collect::<String>(), expected);
    assert_eq!(reply["totalMatched"], total_matched);
    assert_eq!(reply["totalCount"], 6);
    reply
}

#[test]
fn it_counts_the_whole_store_and_pages_newest_first() {
    let app = app_with(&six_events());
    for (matched_only, page, expected) in [
        (false, 1, "De"),
        (false, 2, "CA"),
        (false, 3, "bf"),
        (true, 1, "DC"),
        (true, 2, "A"),
        (true, u64::MAX, ""),
    ] {
        let request = json!({
            "filterExpression": "event.sourceData.points >= 5",
            "matchedOnly": matched_only, "page": page, "limit": 2,
        });
        let reply = check(&app, request, expected, 3);
        assert_eq!([&reply["page"], &reply["limit"]], [&json!(page), &json!(2)]);
        assert_eq!(reply["errorCount"], 2);
        assert_eq!(
            reply["firstError"],
            "column 1: the string 'many' is not a whole number"
        );
    }
}

#[test]
fn it_sees_each_event_of_a_large_store_once() {
    let event = |index: u32| {
        let mut event = sample("bo", &format!("{index},"), index % 60, json!(index));
        event["sourceData"]["padding"] = json!("x".repeat(10_000));
        event
    };
    let app = app_with(&(0..300).map(event).collect::<Vec<_>>());
    let filter = "event.sourceData.points % 3 == 1";
    let request = json!({"filterExpression": filter, "matchedOnly": true, "page": 2, "limit": 3});
    let reply = app.post("/subscriptions/preview", request).expect(200);
    let results = reply["results"].as_array().unwrap().iter();
    assert_eq!(
        results.map(|it| name(&it["event"])).collect::<String>(),
        "118,58,295,"
    );
    assert_eq!([&reply["totalMatched"], &reply["errorCount"]], [100, 0]);
}

#[test]
fn an_event_must_have_one_of_the_types_and_match_the_filter() {
    let events = six_events();
    let app = app_with(&events);
    let reply = check(&app, json!({}), "DECABF", 6);
    assert_eq!(reply["results"][0]["event"], events[3]);
    assert_eq!(reply["firstError"], Value::Null);
    assert_eq!([&reply["page"], &reply["limit"]], [1, 20]);
    for filter in ["", "event.sourceData.points > 0"] {
        let mut request = json!({"filterExpression": filter, "eventTypes": ["issue.closed"]});
        assert_eq!(check(&app, request.clone(), "deCabf", 1)["errorCount"], 0);
        request["matchedOnly"] = json!(true);
        check(&app, request, "C", 1);
    }
    let mine = json!({"filterExpression": "event.actor.login == me", "matchedOnly": true});
    check(&app, mine, "DAB", 3);
}

#[test]
fn the_other_members_of_a_subscription_are_ignored() {
    let app = app_with(&six_events());
    let mut saved = (app.post("/subscriptions", json!({"name": "All"}))).expect(201);
    check(&app, saved.clone(), "DECABF", 6);
    let members = saved.as_object_mut().unwrap();
    members.retain(|name, _| name != "filterExpression" && name != "eventTypes");
    check(&app, saved, "DECABF", 6);
}

#[test]
fn it_warns_of_typos_and_refuses_what_is_wrong() {
    let app = app_with(&six_events());
    let typos = "event.payload.issue.titel == 'x' || event.type == 'issue.opened'";
    assert_eq!(
        check(&app, json!({"filterExpression": typos}), "decabf", 0)["warnings"],
        json!([
            "column 21: `event.payload.issue` has no `titel`; did you mean `title`?",
            "column 51: `event.type` is never 'issue.opened'; did you mean 'issue.created'?",
        ])
    );
    for (request, start) in [
        (
            json!({"filterExpression": "me = 1"}),
            "filterExpression: column 4: `=`",
        ),
        (json!({"eventTypes": ["issue.opened"]}), "eventTypes[0]: "),
        (
            json!({"filter": "me == 'bo'"}),
            "filter: is not a member of a preview; write filterExpression",
        ),
        (
            json!({"eventType": "push"}),
            "eventType: is not a member of a preview; write eventTypes",
        ),
        (json!({"page": 0}), "page: "),
        (json!({"limit": -1}), "limit: "),
    ] {
        let message = app.post("/subscriptions/preview", request).error(400);
        assert!(message.starts_with(start), "{message}");
    }
}
