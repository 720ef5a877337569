//! No route crashes or hangs on a hostile filter.

use serde_json::{Value, json};

use super::{app_with, sample, with_filter};
use crate::filter::limits::nest;
use crate::support::TestApp;

#[test]
fn a_filter_past_a_limit_is_refused_everywhere() {
    let app = TestApp::start();
    let megabyte = "1 == 1 && ".repeat(100_000) + "true";
    for (filter, cause) in [
        (nest("(", "1", ")", 3000), "64 levels"),
        (
            "me.matches('((a{100}){100}){100}')".to_owned(),
            "too costly",
        ),
        (format!("'{}'", "a".repeat(9000)), "8 KiB"),
        (megabyte, "8 KiB"),
    ] {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let body =
            json!({"filterExpression": filter, "expression": filter, "context": {"event": 1}});
        let post = |path| app.post(path, body.clone());
        let mut messages = vec![
            post("/subscriptions/preview").error(400),
            text(&post("/expressions/evaluate").expect(200)["error"]),
            text(&post("/internal/expressions/check").expect(200)["errors"][0]["message"]),
        ];
        // No client sends a longer address.
        if filter.len() < 10_000 {
            for path in ["/stream/events", "/stream/live", "/internal/events/export"] {
                messages.push(app.get(&with_filter(path, &filter)).error(400));
            }
        }
        for message in messages {
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_nest_of_lambdas_fails_on_one_event_and_is_not_run_on_the_whole_store() {
    let event = |index: u32| sample("bo", &index.to_string(), 0, json!("x".repeat(4000)));
    let events: Vec<_> = (0..100).map(event).collect();
    let app = app_with(&events);
    // Long texts use the steps up sooner than lambdas alone, which keeps the test short.
    let lambda = "[1, 2, 3, 4].stream().anyMatch(x -> ";
    let filter = nest(lambda, "event.sourceData.points.isEmpty()", ")", 20);

    let request = json!({"expression": filter, "eventId": events[0]["id"]});
    let reply = app.post("/expressions/evaluate", request).expect(200);
    assert!(
        reply["error"].as_str().unwrap().contains("million steps"),
        "{reply}"
    );
    for reply in [
        app.post(
            "/subscriptions/preview",
            json!({"filterExpression": filter}),
        ),
        app.get(&with_filter("/stream/events", &filter)),
        app.get(&with_filter("/internal/events/export", &filter)),
    ] {
        let message = reply.error(400);
        assert!(message.contains("100,000 steps an event"), "{message}");
    }
}
