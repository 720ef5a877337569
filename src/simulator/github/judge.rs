//! Holds a source's stored events against what truly happened.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::TrueEvent;
use crate::event::Timestamp;

/// What is lost, doubled, wrong or invented; empty if nothing is. A change that leaves no record
/// may be absent, as those between two polls fold into one or cancel out.
pub fn differences(truth: &[TrueEvent], stored: &[Value]) -> Vec<String> {
    judge(truth, stored, false)
}

/// As [`differences`], for a source that polled after each change that leaves no record.
pub fn strict_differences(truth: &[TrueEvent], stored: &[Value]) -> Vec<String> {
    judge(truth, stored, true)
}

fn judge(truth: &[TrueEvent], stored: &[Value], is_strict: bool) -> Vec<String> {
    let mut found = Vec::new();
    let mut unexplained: BTreeSet<usize> = (0..stored.len()).collect();
    let by_id: BTreeMap<_, _> = (stored.iter().enumerate())
        .map(|(index, event)| (event["sourceEventId"].as_str(), index))
        .collect();
    for fact in truth {
        let Some(id) = &fact.id else { continue };
        match by_id.get(&Some(id.as_str())) {
            Some(index) => {
                let wrong = disagreement(&stored[*index], fact);
                found.extend(wrong.map(|wrong| format!("wrong: {id}: {wrong}")));
                unexplained.remove(index);
            }
            None if fact.is_erased => {}
            None => found.push(format!("lost: {id}, {} at {}", fact.event_type, fact.at)),
        }
    }
    for fact in truth.iter().filter(|fact| fact.id.is_none()) {
        let is_it = |index: &usize| {
            let event = &stored[*index];
            time_of(event) >= Some(fact.at) && disagreement(event, fact).is_none()
        };
        let candidates = unexplained.iter().copied().filter(is_it);
        match candidates.min_by_key(|index| time_of(&stored[*index])) {
            Some(index) => {
                unexplained.remove(&index);
            }
            None if is_strict => found.push(format!("lost: {fact:?}")),
            None => {}
        }
    }
    let invented = unexplained.into_iter().map(|index| &stored[index]);
    found.extend(invented.map(|event| format!("doubled, or never happened: {event}")));
    found
}

fn time_of(event: &Value) -> Option<Timestamp> {
    event["timestamp"].as_str()?.parse().ok()
}

fn disagreement(event: &Value, truth: &TrueEvent) -> Option<String> {
    if event["type"] != truth.event_type {
        return Some(format!("the type should be {}", truth.event_type));
    }
    truth.facts.iter().find_map(|(pointer, right)| {
        let shown = event.pointer(pointer).unwrap_or(&Value::Null);
        (shown != right).then(|| format!("{pointer} is {shown}, and should be {right}"))
    })
}
