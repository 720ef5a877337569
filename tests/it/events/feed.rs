//! The list, the chart and the count of arrivals agree, for any filter and any type.

use axiom::internals::event::{CustomPayload, NewEvent, Payload, RawJson, Timestamp};
use axiom::internals::simulator::jira::Edit;
use axiom::internals::simulator::jira::catalog::{ANA, ME};
use serde_json::{Value, json};

use crate::jira::rig::{Rig, column};
use crate::sources::event_list::app_with;
use crate::store::new_event;
use crate::support::TestApp;

const HOUR: i64 = 3_600_000;

fn at_hour(hour: i64) -> Timestamp {
    Timestamp::from_millis(hour * HOUR)
}

fn items(app: &TestApp, path: &str) -> Vec<Value> {
    let mut page = app.get(path).expect(200);
    serde_json::from_value(page["items"].take()).unwrap()
}

fn custom(key: &str, data: Value) -> NewEvent {
    NewEvent {
        payload: Payload::Custom(CustomPayload {
            type_name: "custom.deploy.finished".into(),
            data: RawJson::of(&data),
        }),
        ..new_event(key, 0, HOUR)
    }
}

#[test]
fn every_count_is_that_of_the_list_under_every_filter() {
    // Their dates have nothing to do with the order of storing.
    let event = |it: u32| {
        new_event(
            &format!("WEB-{}", it % 7),
            it,
            i64::from(it * 37 % 100) * HOUR,
        )
    };
    let (web, ops) = ((0..60).map(event), (60..90).map(event));
    let app = app_with(vec![("web", web.collect()), ("ops", ops.collect())]);
    let edges = [0, 5, 24, 72, 73, 100].map(at_hour);
    let time_of = |item: &Value| -> Timestamp {
        serde_json::from_value(item["event"]["timestamp"].clone()).unwrap()
    };
    for filter in [
        "",
        "filterType=issue.closed",
        "scope=ops&q=take%207",
        "filterActor=ann",
        "filterActor=bo&q=web-3",
        "ref=https://example.test/browse/WEB-2",
        "since=1970-01-01T07:30:00Z&until=1970-01-04T03:00:00Z",
        "since=1970-01-04T05:00:00Z&until=1970-01-04T08:00:00Z&filterRef=web",
        "filter=event.sourceData.step%252==0",
    ] {
        let whole = items(&app, &format!("/internal/events?limit=500&{filter}"));
        let released = items(&app, &format!("/stream/events?limit=500&{filter}"));
        assert!(!whole.is_empty(), "{filter}");
        assert_eq!(column(&whole, "/event"), json!(released), "{filter}");
        let histogram = app.get(&format!("/stream/events/histogram?{filter}"));
        let counts = column(histogram.expect(200).as_array().unwrap(), "/count");
        let counts: Vec<usize> = serde_json::from_value(counts).unwrap();
        assert_eq!(counts.iter().sum::<usize>(), whole.len(), "{filter}");

        for (arrivals, numbers) in [
            ("", 1..=90),
            ("storedThrough=65", 1..=65),
            ("storedAfter=20", 21..=90),
            ("storedAfter=20&storedThrough=65", 21..=65),
        ] {
            let query = format!("{filter}&{arrivals}");
            let mut expected = whole.clone();
            expected.retain(|it| numbers.contains(&it["arrival"].as_u64().unwrap()));

            let page_of = |page| format!("/internal/events?limit=40&page={page}&{query}");
            let paged: Vec<_> = (1..=3).flat_map(|it| items(&app, &page_of(it))).collect();
            assert_eq!(paged, expected, "{query}");
            let total = &app.get(&page_of(1)).expect(200)["totalCount"];
            assert_eq!(total, expected.len(), "{query}");

            let in_bar = |bar: &[Timestamp]| {
                let times = expected.iter().map(time_of);
                times.filter(|it| (bar[0]..bar[1]).contains(it)).count()
            };
            let path = format!("/internal/events/bars?{query}");
            let bars = app.post(&path, json!({"edges": edges})).expect(200);
            let expected_bars: Vec<_> = edges.windows(2).map(in_bar).collect();
            assert_eq!(bars, json!(expected_bars), "{query}");

            let path = format!("/internal/events/arrivals?{query}");
            let counted = app.get(&path).expect(200);
            assert_eq!(counted["count"], expected.len(), "{query}");
            assert_eq!(counted["earliest"], json!(expected.last().map(time_of)));
        }
    }
    for edges in [vec![at_hour(1)], vec![at_hour(2), at_hour(1)]] {
        let refusal = app.post("/internal/events/bars", json!({"edges": edges}));
        assert!(refusal.error(400).starts_with("edges: "));
    }
}

#[test]
fn a_type_that_is_not_built_in_is_listed_searched_previewed_and_printed() {
    let events = vec![
        custom("A", json!({"title": "Shop is live", "body": "In Zürich"})),
        custom("B", json!([1])),
        new_event("WEB-1", 0, HOUR),
    ];
    let app = app_with(vec![("builds", events)]);
    for (query, expected) in [
        ("filterType=custom.dep", json!(["B-0", "A-0"])),
        ("q=Z%C3%9CRICH", json!(["A-0"])),
        ("filterType=custom&filterRef=browse/b", json!(["B-0"])),
    ] {
        let found = items(&app, &format!("/stream/events?{query}"));
        assert_eq!(column(&found, "/sourceEventId"), expected, "{query}");
    }
    let sentence = "builds reported “deploy finished”";
    let rule = json!({"filterExpression": "event.type.startsWith('custom.')", "matchedOnly": true});
    let preview = app.post("/subscriptions/preview", rule).expect(200);
    assert_eq!(preview["totalMatched"], 2);
    assert_eq!(preview["results"][0]["summary"]["sentence"], sentence);
    let table = app.cli(&["events", "--format", "table"]);
    let row = table.expect(0).lines().nth(1).unwrap();
    assert!(row.ends_with(&format!("{sentence}: Shop is live")), "{row}");
}

#[test]
fn mine_has_the_event_in_which_an_issue_was_taken_from_me() {
    let rig = Rig::new();
    let id = rig.create("Passed around");
    rig.edit(id, [Edit::Assignee(Some(ME))]);
    rig.edit(id, [Edit::Assignee(Some(ANA))]);
    rig.comment(id, "No longer their concern");
    rig.poll();
    let mine = items(&rig.app, "/stream/events?mine=true");
    assert_eq!(
        column(&mine, "/payload/assignee/login"),
        json!([ANA.account_id, ME.account_id])
    );
}
