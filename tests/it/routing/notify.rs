//! What a notification says. `.ci/checks/routing-notifications.sh` shows them on a real desktop.

use axiom::internals::event::{Arrival, EventType, RawJson};
use axiom::internals::routing::sentence;
use serde_json::{Value, json};

use super::merged;
use super::rig::titled;

fn said(event_type: &str, title: &str, members: Value) -> String {
    let mut event = titled("WEB-1", title);
    let item = json!(event.payload.item());
    let mut payload = json!({"type": event_type, "issue": item});
    if !event_type.starts_with("issue.") {
        event.source_data = RawJson::of(&json!({"repository": {"fullName": "acme/shop"}}));
        payload["pullRequest"] = merged(item, json!({"number": "12"}));
    }
    event.payload = serde_json::from_value(merged(payload, members)).unwrap();
    sentence(&event.into_event(Arrival {
        schema: "",
        id: Default::default(),
        source: "jira",
        event_source_id: &"tracker".into(),
        created_on: axiom::internals::base::clock::now(),
    }))
}

#[test]
fn it_says_who_did_what() {
    let check = |event_type, members, expected: &str| {
        assert_eq!(
            said(event_type, "Cart", members),
            format!("Sample Ana {expected}")
        );
    };
    let change = |field| json!({"change": {"field": field, "to": "High"}});
    check("issue.closed", json!({}), "closed WEB-1: Cart");
    check(
        "issue.updated",
        change("priority"),
        "changed the priority of WEB-1 to High: Cart",
    );
    check(
        "issue.updated",
        change("description"),
        "changed the description of WEB-1: Cart",
    );
    check(
        "issue.assigned",
        json!({"assignee": {"login": "ben"}}),
        "assigned ben to WEB-1: Cart",
    );
    check(
        "pr.unlabeled",
        json!({"label": {"name": "bug"}}),
        "removed the label bug from acme/shop#12: Cart",
    );
    check(
        "pr.review.submitted",
        json!({"review": {"state": "approved"}}),
        "approved acme/shop#12: Cart",
    );
    check(
        "push",
        json!({"branch": "main", "commits": [{}, {}]}),
        "pushed 2 commits to main in acme/shop",
    );
    check(
        "release.published",
        json!({"tagName": "v2"}),
        "published the release v2 of acme/shop",
    );
}

#[test]
fn every_type_names_its_subject_even_with_no_other_member() {
    for event_type in EventType::ALL {
        let said = said(event_type.name(), "Cart", json!({}));
        assert!(
            said.contains("WEB-1") || said.contains("acme/shop"),
            "{said}"
        );
        assert!(!said.contains("  "), "{said}");
    }
}

#[test]
fn a_title_becomes_one_short_line() {
    let check = |title: &str, expected: &str| {
        assert_eq!(
            said("issue.closed", title, json!({})),
            format!("Sample Ana closed WEB-1: {expected}")
        );
    };
    check("a\r\n\tb\u{1b}[31m\u{202e}c\0", "a b [31m c");
    check(&"é".repeat(300), &("é".repeat(200) + "…"));
}
