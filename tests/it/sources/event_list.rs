//! `/stream/events`: its order, filters, pages and histogram.

use axiom::internals::base::Shutdown;
use axiom::internals::event::{NewEvent, Timestamp};
use axiom::internals::ingest::Batch;
use axiom::internals::store::Store;
use serde_json::{Value, json};

use super::ingest_into;
use crate::jira::rig::column;
use crate::store::new_event;
use crate::support::TestApp;

const HOUR: i64 = 3_600_000;

pub fn app_with(sources: Vec<(&str, Vec<NewEvent>)>) -> TestApp {
    let mut app = TestApp::stopped();
    let store = Store::open(app.data_dir().join("axiom.redb")).unwrap();
    for (source_id, events) in sources {
        let ingest = ingest_into(&store, source_id, &Shutdown::default());
        let item = Batch::new(source_id.to_uppercase(), events);
        ingest.submit(item, Timestamp::MIN).unwrap();
        ingest.flush().unwrap();
    }
    store.close().unwrap();
    app.restart();
    app
}

fn small_app() -> TestApp {
    let web = vec![
        new_event("WEB-1", 0, HOUR),
        new_event("WEB-1", 1, 30 * HOUR),
        new_event("WEB-10", 2, HOUR),
    ];
    let ops = vec![new_event("OPS-1", 3, 2 * HOUR)];
    app_with(vec![("web", web), ("ops", ops)])
}

fn list(app: &TestApp, query: &str) -> (Value, Value) {
    let page = app.get(&format!("/stream/events?{query}")).expect(200);
    let ids = column(page["items"].as_array().unwrap(), "/sourceEventId");
    (ids, page)
}

#[test]
fn each_filter_selects_its_events_newest_first() {
    let app = small_app();
    for (query, expected) in [
        ("", &["WEB-1-1", "OPS-1-3", "WEB-10-2", "WEB-1-0"][..]),
        ("filterType=ISSUE.C", &["WEB-1-1", "OPS-1-3", "WEB-1-0"]),
        ("filterType=closed", &[]),
        ("filterEventSourceId=ops", &["OPS-1-3"]),
        ("scope=ops", &["OPS-1-3"]),
        ("filterRef=web-1", &["WEB-1-1", "WEB-10-2", "WEB-1-0"]),
        (
            "ref=https://example.test/browse/WEB-1",
            &["WEB-1-1", "WEB-1-0"],
        ),
        ("filterActor=ann", &["WEB-1-1"]),
        ("q=TAKE%203", &["OPS-1-3"]),
        ("q=example.test", &[]),
        ("since=1970-01-01T02:00:00Z", &["WEB-1-1", "OPS-1-3"]),
        ("until=1970-01-01T02:00:00Z", &["WEB-10-2", "WEB-1-0"]),
        ("invalid=true", &[]),
        ("filter=event.sourceData.step==2", &["WEB-10-2"]),
        ("filterType=issue&q=web&filterActor=Ann", &["WEB-1-1"]),
    ] {
        let (ids, page) = list(&app, query);
        assert_eq!(ids, json!(expected), "{query}");
        assert_eq!(page["totalCount"], expected.len(), "{query}");
        assert_eq!(page.get("totalCountExact"), None, "{query}");
    }

    let (ids, page) = list(&app, "page=2&limit=3");
    assert_eq!((ids, &page["totalCount"]), (json!(["WEB-1-0"]), &json!(4)));
    assert_eq!(list(&app, "limit=9999").1["limit"], 500);
    let event = &page["items"][0];
    let path = format!("/stream/events/{}", event["id"].as_str().unwrap());
    assert_eq!(&app.get(&path).expect(200), event);
    app.get("/stream/events/nothing").error(404);
    let refusal = app.get("/stream/events?since=soon").error(400);
    assert!(refusal.contains("since"), "{refusal}");
}

#[test]
fn the_histogram_counts_by_timestamp() {
    let app = small_app();
    let counts = |query| {
        let path = format!("/stream/events/histogram?{query}");
        app.get(&path).expect(200)
    };
    let bucket = |start, count| json!({"bucketStart": start, "count": count});
    let days = [
        bucket("1970-01-01T00:00:00Z", 3),
        bucket("1970-01-02T00:00:00Z", 1),
    ];
    assert_eq!(counts("bucket=day"), json!(days));
    assert_eq!(
        counts("bucket=hour&eventSourceId=web&since=1970-01-01T01:30:00Z"),
        json!([bucket("1970-01-02T06:00:00Z", 1)])
    );
}

#[test]
fn a_long_scan_stops_once_it_has_its_page_and_still_finds_what_is_rare() {
    let events = (0..5_200).map(|it| new_event(&format!("WEB-{it}"), 0, it));
    let app = app_with(vec![("web", events.collect())]);

    let (ids, page) = list(&app, "q=title&limit=2");
    assert_eq!(ids, json!(["WEB-5199-0", "WEB-5198-0"]));
    assert_eq!(page["totalCountExact"], false);

    let (ids, page) = list(&app, "q=WEB-7,");
    assert_eq!((ids, &page["totalCount"]), (json!(["WEB-7-0"]), &json!(1)));
    assert_eq!(page.get("totalCountExact"), None);
}
