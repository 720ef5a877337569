//! One issue that goes through every trigger, against its whole expected event list.

use serde_json::{Map, Value, json};

use super::issues::{events_with, setting};

const ISSUE: &str = include_str!("../../../fixtures/jira/every-trigger.json");
const EXPECTED: &str = include_str!("../../../fixtures/jira/every-trigger.events.txt");

fn events() -> Vec<Value> {
    events_with(ISSUE, &[setting(0, &["Story Points"])])
}

#[test]
fn gives_exactly_the_expected_events_and_states() {
    let mut expected: Vec<String> = Vec::new();
    for line in EXPECTED.lines().filter(|it| !it.starts_with('#')) {
        match line.strip_prefix(' ') {
            Some(more) => expected.last_mut().unwrap().push_str(more),
            None => expected.push(line.to_owned()),
        }
    }
    let mut before = Map::new();
    let events = events();
    for (event, expected) in events.iter().zip(&expected) {
        let state = state_of(event);
        let mut line = headline(event);
        for (name, value) in &state {
            let is_blank_at_first = before.is_empty() && (value.is_null() || *value == json!([]));
            if before.get(name) != Some(value) && !is_blank_at_first {
                line += &format!(" {name}={value}");
            }
        }
        assert_eq!(&line, expected);
        before = state;
    }
    assert_eq!(events.len(), expected.len());
}

#[test]
fn links_and_times_are_as_of_each_event() {
    for event in events() {
        let issue = &event["payload"]["issue"];
        let url = format!("https://jira.example.com/browse/{}", text(&issue["number"]));
        assert_eq!((text(&event["ref"]), text(&issue["url"])), (&*url, &*url));
        assert_eq!(issue["createdAt"], "2026-03-02T09:00:00.250Z");
        let last_entry = match text(&event["type"]) {
            "issue.comment.created" => "2026-03-02T09:06:00.250Z",
            "issue.comment.updated" => "2026-03-02T09:15:00.250Z",
            _ => text(&event["timestamp"]),
        };
        assert_eq!(issue["updatedAt"], last_entry);
    }
}

#[test]
fn a_deleted_comment_has_only_its_text() {
    let deleted = events()
        .into_iter()
        .find(|it| it["type"] == "issue.comment.deleted")
        .unwrap();
    let expected = json!({"id": null, "body": "Ask @Sample Ben", "url": null, "author": null, "createdAt": null, "updatedAt": null, "restricted": null});
    assert_eq!(deleted["payload"]["comment"], expected);
}

fn headline(event: &Value) -> String {
    let payload = &event["payload"];
    let change = &payload["change"];
    let subjects = [
        &payload["assignee"]["login"],
        &payload["label"]["name"],
        &payload["comment"]["body"],
    ];
    let subject = match subjects.iter().find_map(|it| it.as_str()) {
        Some(subject) => format!(" ({subject})"),
        None if change.is_null() => String::new(),
        None => format!(
            " ({}: {} to {})",
            text(&change["field"]),
            change["from"],
            change["to"]
        ),
    };
    let time = text(&event["timestamp"])
        .strip_prefix("2026-03-02T")
        .unwrap()
        .strip_suffix('Z')
        .unwrap();
    let actor = event["actor"]["login"].as_str().unwrap_or("nobody");
    format!(
        "{} {time} {} {actor}{subject}",
        text(&event["sourceEventId"]),
        text(&event["type"])
    )
}

fn state_of(event: &Value) -> Map<String, Value> {
    fn people_by_login(value: &Value) -> Value {
        match value {
            Value::Array(members) => members.iter().map(people_by_login).collect(),
            other => other.get("login").unwrap_or(other).clone(),
        }
    }
    let of_issue =
        "number title state body stateDetail author assignees labels closedAt".split(' ');
    let of_source = "jiraId project issueType status priority resolution dueDate components fixVersions extraFields previousAssignee mentions historyIncomplete";
    of_issue
        .map(|name| {
            (
                format!("issue.{name}"),
                people_by_login(&event["payload"]["issue"][name]),
            )
        })
        .chain(
            of_source
                .split(' ')
                .map(|name| (name.to_owned(), people_by_login(&event["sourceData"][name]))),
        )
        .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
