//! `/expressions/evaluate` and `/internal/expressions/check`.

use serde_json::json;

use super::{app_with, six_events};
use crate::support::TestApp;

const EVALUATE: &str = "/expressions/evaluate";

#[test]
fn it_shows_why_a_stored_or_a_given_event_does_not_match() {
    let events = six_events();
    let app = app_with(&events);
    let expression = "event.sourceData.points > 8 && event.actor.login == me";
    let expected = json!({
        "ok": true, "valueJson": "false", "valueType": "boolean", "error": null,
        "clauses": [
            {
                "expression": "event.sourceData.points > 8", "column": 1,
                "leftJson": "5", "operator": ">", "rightJson": "8",
                "valueJson": "false", "error": null,
            },
            {
                "expression": "event.actor.login == me", "column": 32,
                "leftJson": "\"sample-bo\"", "operator": "==", "rightJson": "\"sample-bo\"",
                "valueJson": "true", "error": null,
            },
        ],
    });
    for request in [
        json!({"expression": expression, "eventId": events[1]["id"]}),
        json!({"expression": expression, "context": {"event": events[1]}}),
    ] {
        assert_eq!(app.post(EVALUATE, request).expect(200), expected);
    }
}

#[test]
fn a_value_comes_as_json_in_a_string_with_its_type() {
    let app = TestApp::start();
    for (value, value_type) in [
        (json!(null), "null"),
        (json!(true), "boolean"),
        (json!(1.5), "number"),
        (json!("a \"b\""), "string"),
        (json!([1, "a"]), "array"),
        (json!({"b": {}}), "object"),
    ] {
        let request = json!({"expression": "event.a", "context": {"event": {"a": value}}});
        let reply = app.post(EVALUATE, request).expect(200);
        assert_eq!(reply["valueJson"], value.to_string());
        assert_eq!(reply["valueType"], value_type);
    }
}

#[test]
fn a_fault_of_the_expression_is_an_answer_and_one_of_the_request_is_refused() {
    let app = TestApp::start();
    let context = json!({"event": {"a": "x"}});
    for (expression, error) in [
        ("event.a = 1", "column 9: `=` does not compare; write `==`"),
        (
            "event.a > 1",
            "column 1: the string 'x' is not a whole number",
        ),
    ] {
        let request = json!({"expression": expression, "context": context});
        let reply = app.post(EVALUATE, request).expect(200);
        assert_eq!(
            json!([reply["ok"], reply["valueJson"], reply["error"]]),
            json!([false, null, error])
        );
    }
    for (request, status, part) in [
        (json!({"context": context}), 400, "expression"),
        (json!({"expression": "1"}), 400, "eventId"),
        (json!({"expression": "1", "context": {}}), 400, "`event`"),
        (
            json!({"expression": "1", "eventId": "x", "context": context}),
            400,
            "not both",
        ),
        (json!({"expression": "1", "eventId": "x"}), 404, "no event"),
    ] {
        let message = app.post(EVALUATE, request).error(status);
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_check_places_each_problem() {
    let app = TestApp::start();
    let check = |expression: &str, event_types: &[&str]| {
        let request = json!({"expression": expression, "eventTypes": event_types});
        app.post("/internal/expressions/check", request).expect(200)
    };
    let error = json!({"message": "`=` does not compare; write `==`", "column": 5, "length": 1});
    assert_eq!(
        check("'é' = 1", &[]),
        json!({"errors": [error], "warnings": []})
    );
    let forced = "event.payload.forced";
    assert_eq!(
        check(forced, &["push"]),
        json!({"errors": [], "warnings": []})
    );
    let warning = &check(forced, &["issue.closed"])["warnings"][0];
    assert_eq!([&warning["column"], &warning["length"]], [15, 6]);
}
