//! `/stream/live`.

use std::io::{BufRead, BufReader, Lines};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::BodyReader;

use super::{app_with, name, sample, six_events, with_filter};
use crate::jira::rig::Rig;
use crate::support::{TestApp, request};

struct Client {
    lines: Lines<BufReader<BodyReader<'static>>>,
    last_id: String,
}

impl Client {
    fn connect(app: &TestApp, filter: &str, last_id: Option<&str>) -> Self {
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = config
            .timeout_global(Some(Duration::from_secs(180)))
            .build()
            .new_agent();
        let mut request = agent
            .get(app.url_of(&with_filter("/stream/live", filter)))
            .header("Authorization", format!("Bearer {}", app.token));
        if let Some(id) = last_id {
            request = request.header("Last-Event-ID", id);
        }
        let reply = request.call().unwrap();
        assert_eq!(reply.headers()["content-type"], "text/event-stream");
        let mut lines = BufReader::new(reply.into_body().into_reader()).lines();
        let opening = lines.next().unwrap().unwrap();
        let last_id = opening.strip_prefix("id: ").unwrap().to_owned();
        Self { lines, last_id }
    }

    fn names(&mut self, count: usize) -> String {
        self.take(count).map(|it| name(&it).to_owned()).collect()
    }
}

/// Panics if the stream is cut off instead of ended.
impl Iterator for Client {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        loop {
            match self.lines.next()?.unwrap().split_once(": ") {
                Some(("id", id)) => id.clone_into(&mut self.last_id),
                Some(("data", json)) => return Some(serde_json::from_str(json).unwrap()),
                _ => {}
            }
        }
    }
}

#[test]
fn it_sends_what_matches_in_the_order_of_storing() {
    let events = six_events();
    let app = app_with(&events);
    let from_start = |filter| Client::connect(&app, filter, Some("0"));
    assert_eq!(from_start("").take(6).collect::<Vec<_>>(), events);
    assert_eq!(from_start("event.sourceData.points != 8").names(3), "adf");
    assert_eq!(from_start("event.actor.login == me").names(3), "bad");
}

#[test]
fn it_resumes_after_a_crash_with_no_gap_and_no_repeat() {
    let event = |index: u32| sample("bo", &format!("{index:03}"), index % 60, json!(index));
    let events: Vec<_> = (0..400).map(event).collect();
    let mut app = app_with(&events);
    let filter = "event.sourceData.points % 2 == 1";
    let mut client = Client::connect(&app, filter, Some("0"));
    let mut seen = client.names(30);
    app.restart();
    seen += &Client::connect(&app, filter, Some(&client.last_id)).names(170);
    assert_eq!(
        seen,
        events
            .iter()
            .skip(1)
            .step_by(2)
            .map(name)
            .collect::<String>()
    );
}

#[test]
fn it_starts_now_and_a_client_that_saw_nothing_misses_nothing() {
    let rig = Rig::new();
    let store = |title| {
        rig.create(title);
        rig.poll();
    };
    let title = |event: Value| event["payload"]["issue"]["title"].clone();
    store("Before");
    let mut staying = Client::connect(&rig.app, "", None);
    let left_at = Client::connect(&rig.app, "", None).last_id;
    for expected in ["First", "Second\n\ndata: stays text"] {
        store(expected);
        assert_eq!(staying.next().map(title).unwrap(), expected);
    }
    let mut returning = Client::connect(&rig.app, "", Some(&left_at));
    assert_eq!(returning.next().map(title).unwrap(), "First");
}

#[test]
fn it_ends_when_axiom_stops() {
    let mut app = app_with(&six_events());
    let mut client = Client::connect(&app, "", None);
    app.stop();
    assert_eq!(client.next(), None);
}

#[test]
fn a_last_event_id_that_it_never_gave_is_refused() {
    let app = app_with(&six_events());
    let bearer = format!("Bearer {}", app.token);
    for (id, part) in [
        ("7", "past the last stored event, 6"),
        ("-1", "whole number"),
    ] {
        let headers = [("Authorization", &*bearer), ("Last-Event-ID", id)];
        let reply = request("GET", &app.url_of("/stream/live"), &headers, b"");
        let message = reply.unwrap().error(400);
        assert!(message.contains(part), "{message}");
    }
}
