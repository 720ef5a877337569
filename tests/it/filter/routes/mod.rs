//! The routes that run filters, over HTTP against the real binary.

mod evaluate;
mod live;
mod preview;
mod refusals;

use axiom::internals::event::Event;
use axiom::internals::store::{EncodedItem, EventToStore, SourceFacts, Store, StoreError};
use serde_json::{Value, json};
use uuid::Uuid;

use super::EVENT;
use crate::support::TestApp;

/// The sample event by `sample-bo`, renamed, redated and with `points` in its `sourceData`.
fn sample(source_id: &str, name: &str, second: u32, points: Value) -> Value {
    let mut event: Value = serde_json::from_str(EVENT).unwrap();
    event["id"] = json!(Uuid::now_v7());
    event["eventSourceId"] = json!(source_id);
    event["sourceEventId"] = json!(name);
    event["timestamp"] = json!(format!("2026-03-09T10:15:{second:02}Z"));
    event["sourceData"]["points"] = points;
    event
}

/// In the order of storing. Newest first, they are `d e c a b f`.
fn six_events() -> Vec<Value> {
    let mut closed = sample("other", "c", 3, json!(8));
    closed["type"] = json!("issue.closed");
    closed["payload"] = json!({"type": "issue.closed", "issue": closed["payload"]["issue"]});
    vec![
        sample("bo", "b", 2, json!("few")),
        sample("bo", "a", 2, json!(5)),
        closed,
        sample("bo", "d", 5, json!(13)),
        sample("other", "e", 4, json!("many")),
        sample("other", "f", 1, json!(1)),
    ]
}

/// An instance that holds these events. Its source `bo` polls as `sample-bo`.
fn app_with(events: &[Value]) -> TestApp {
    let mut app = TestApp::stopped();
    let store = Store::open(app.data_dir().join("axiom.redb")).unwrap();
    let written = store.write::<_, StoreError>(|transaction| {
        for json in events {
            let event: Event = serde_json::from_value(json.clone()).unwrap();
            let to_store = EventToStore {
                event: &event,
                json: json.to_string().into_bytes(),
                is_history: false,
            };
            let item = EncodedItem::new("SHOP", &[to_store]);
            transaction.insert_events(&event.event_source_id, [&item])?;
        }
        SourceFacts::change(transaction, &"bo".into(), |it| {
            it.login = Some("sample-bo".into())
        })
    });
    written.unwrap();
    store.close().unwrap();
    app.restart();
    app
}

fn with_filter(path: &str, filter: &str) -> String {
    let filter: String = url::form_urlencoded::byte_serialize(filter.as_bytes()).collect();
    format!("{path}?filter={filter}")
}

fn name(event: &Value) -> &str {
    event["sourceEventId"].as_str().unwrap()
}

#[test]
fn the_event_list_takes_a_filter_and_leaves_out_the_events_that_it_fails_on() {
    let app = app_with(&six_events());
    for (filter, expected) in [
        ("event.sourceData.points >= 5", "dca"),
        ("event.actor.login == me", "dab"),
        ("event.sourceEventId += '&' == 'e&'", "e"),
        ("event.sourceEventId", ""),
        (" ", "decabf"),
    ] {
        let page = app.get(&with_filter("/stream/events", filter)).expect(200);
        let names: String = page["items"].as_array().unwrap().iter().map(name).collect();
        assert_eq!(names, expected, "{filter}");
        assert_eq!(page["totalCount"], expected.len(), "{filter}");
    }
}
