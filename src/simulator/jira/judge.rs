//! Compares what a source stored with what truly happened.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{Text, TrueEvent};

/// Every way in which one source's `stored` events differ from `truth`; empty if they agree.
///
/// An event that Jira has forgotten may be absent. If it is there, it must be right.
pub fn differences(truth: &[TrueEvent], stored: &[Value]) -> Vec<String> {
    let by_id: HashMap<&str, &TrueEvent> = truth.iter().map(|it| (&*it.id, it)).collect();
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for event in stored {
        let id = event["sourceEventId"].as_str().unwrap_or_default();
        match by_id.get(id) {
            _ if !seen.insert(id) => found.push(format!("{id} is doubled")),
            None => found.push(format!("{id} never happened")),
            Some(true_event) => {
                compare(&format!("{id}: $"), &true_event.expected, event, &mut found);
                let texts = &true_event.comment_texts;
                if !texts.is_empty() && !texts.iter().any(|text| shows_comment(event, text)) {
                    let body = &event["payload"]["comment"]["body"];
                    let mentions = &event["sourceData"]["mentions"];
                    found.push(format!("{id} never read {body}, mentioning {mentions}"));
                }
            }
        }
    }
    let missing = truth
        .iter()
        .filter(|it| !it.forgotten && !seen.contains(&*it.id));
    found.extend(missing.map(|it| format!("{} ({}, {}) is missing", it.id, it.event_type, it.at)));
    found
}

fn shows_comment(event: &Value, text: &Text) -> bool {
    agrees(&text.plain().into(), &event["payload"]["comment"]["body"])
        && json!(text.mentions()) == event["sourceData"]["mentions"]
}

fn compare(path: &str, expected: &Value, actual: &Value, found: &mut Vec<String>) {
    match expected {
        Value::Object(members) if actual.is_object() => {
            for (name, member) in members {
                compare(&format!("{path}.{name}"), member, &actual[name], found);
            }
        }
        _ if agrees(expected, actual) => {}
        _ => found.push(format!("{path} is {actual}, and should be {expected}")),
    }
}

/// Objects may hold more than is expected, lists may be in any order, and text may be spaced anyhow.
fn agrees(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(members), Value::Object(_)) => {
            let mut members = members.iter();
            members.all(|(name, member)| agrees(member, &actual[name]))
        }
        (Value::Array(expected), Value::Array(actual)) => {
            let is_present = |wanted| actual.iter().any(|element| agrees(wanted, element));
            expected.len() == actual.len() && expected.iter().all(is_present)
        }
        (Value::String(expected), Value::String(actual)) => {
            expected.split_whitespace().eq(actual.split_whitespace())
        }
        _ => expected == actual,
    }
}
