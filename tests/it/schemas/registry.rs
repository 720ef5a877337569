//! Loading, validating and pooling.

use axiom::internals::event::EventType;
use axiom::internals::schema::{EventFiles, Registry};
use serde_json::{Value, json};

use super::judge::{assert_valid_event, example, registry};

/// Sets one member of a type's example, or removes it, and compares the errors.
#[track_caller]
fn check(event_type: &str, pointer: &str, value: Option<Value>, expected: &[&str]) {
    let mut event = example(event_type);
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let parent = event.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value {
        Some(value) => parent.insert(name.to_owned(), value),
        None => parent.remove(name),
    };
    assert_eq!(registry().validate(&event), expected);
}

#[test]
fn every_type_has_a_valid_example_event() {
    for event_type in EventType::ALL {
        assert_valid_event(&example(event_type.name()));
    }
}

#[test]
fn errors_name_the_innermost_place() {
    let closed = |pointer, value, expected| check("issue.closed", pointer, value, &[expected]);
    closed(
        "/payload/issue/state",
        Some(json!("done")),
        "$.payload.issue.state: must be one of [open, closed]",
    );
    closed(
        "/payload/issue/title",
        None,
        "$.payload.issue.title: is required",
    );
    closed(
        "/actor/login",
        Some(json!(7)),
        "$.actor.login: must be of type string or null",
    );
    closed(
        "/payload/issue/author/a b",
        Some(json!(7)),
        "$.payload.issue.author[\"a b\"]: is not allowed",
    );
    closed(
        "/payload/issue/0",
        Some(json!(7)),
        "$.payload.issue.0: is not allowed",
    );
    closed(
        "/payload/issue/assignees",
        Some(json!([{}, null])),
        "$.payload.issue.assignees[1]: must be of type object",
    );
    closed(
        "/payload/type",
        Some(json!("push")),
        "$.payload.type: must be \"issue.closed\"",
    );
    closed(
        "/timestamp",
        Some(json!(null)),
        "$.timestamp: must be of type string",
    );
    closed(
        "/timestamp",
        Some(json!("2026-10-21T16:54:06+0200")),
        r"$.timestamp: must match ^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d+)?Z$",
    );
    check(
        "push",
        "/payload/commits/0/author/name",
        Some(json!([])),
        &["$.payload.commits[0].author.name: must be of type string or null"],
    );
}

#[test]
fn an_unknown_or_missing_type_is_an_error() {
    check(
        "push",
        "/type",
        Some(json!("pull")),
        &["$.type: unknown event type \"pull\""],
    );
    check(
        "push",
        "/type",
        Some(json!(1)),
        &["$.type: must be of type string"],
    );
    check("push", "/type", None, &["$.type: is required"]);
    assert_eq!(registry().validate(&json!([])), ["$.type: is required"]);
}

#[test]
fn source_and_source_data_are_open() {
    check("push", "/source", Some(json!("gitlab")), &[]);
    check("push", "/sourceData", Some(json!([1, {"type": 2}])), &[]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let mut event = example("issue.closed");
    event["payload"]["issue"]["labels"] = json!(vec![0; 1000]);
    let errors = registry().validate(&event);
    assert_eq!(errors.len(), 51);
    assert_eq!(errors[50], "$: has 950 more errors");
}

#[test]
fn a_broken_schema_stops_start_up() {
    let with_member = |schema: Value| {
        let mut payload = EventFiles::embedded().json("payloads/push.json").unwrap();
        payload["properties"]["branch"] = schema;
        payload.to_string()
    };
    for (file, text, expected) in [
        ("payloads/push.json", "{\n,".to_owned(), "at line 2"),
        (
            "payloads/push.json",
            with_member(json!({"type": "text"})),
            "$.payload.branch: `type` is \"text\"",
        ),
        (
            "payloads/push.json",
            with_member(json!({"$ref": "../defs.json#/$defs/Gone"})),
            "names nothing",
        ),
        (
            "payloads/push.json",
            with_member(json!({"prefixItems": [{}]})),
            "`prefixItems` is not supported",
        ),
        (
            "payloads/push.json",
            with_member(json!({"pattern": "("})),
            "not a valid regular expression",
        ),
        (
            "payloads/pull.json",
            with_member(json!({})),
            "no event type has this name",
        ),
        (
            "envelope.json",
            "{}".to_owned(),
            "needs a property named `type`",
        ),
        (
            "defs.json",
            r#"{"$defs": {}, "$defs": {}}"#.to_owned(),
            "duplicate key \"$defs\"",
        ),
        ("defs.json", "[]".to_owned(), "must hold a JSON object"),
    ] {
        let fault = Registry::from_files(EventFiles::embedded().with(file, text))
            .err()
            .unwrap();
        assert_eq!(fault.file, file);
        assert!(fault.message.contains(expected), "{fault}");
    }
}

#[test]
fn a_validator_that_panics_gives_one_error() {
    let registry = Registry::load().unwrap().with_failing_validator();
    assert_eq!(
        registry.validate(&example("push")),
        ["$: the validator failed: it was told to fail"]
    );
    assert_eq!(registry.pooled_validators(), 0);
}

#[test]
fn validators_are_compiled_on_demand_reused_and_released() {
    let registry = Registry::load().unwrap();
    assert_eq!(registry.pooled_validators(), 0);
    for event_type in ["push", "push", "pr.merged"] {
        assert!(registry.validate(&example(event_type)).is_empty());
    }
    assert_eq!(registry.pooled_validators(), 2);
    registry.release_idle();
    assert_eq!(registry.pooled_validators(), 0);

    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..20 {
                    assert_eq!(registry.validate(&json!({"type": "push"})).len(), 7);
                }
            });
        }
    });
    assert!((1..=4).contains(&registry.pooled_validators()));
}

/// An object with an unnamed member takes another road through the validator.
#[test]
fn an_unnamed_member_changes_no_other_error() {
    let mut event = example("issue.closed");
    event["payload"]["issue"]["title"] = json!(7);
    event["payload"]["issue"]["author"]["url"] = json!(7);
    let mut expected = vec![
        "$.payload.issue.title: must be of type string",
        "$.payload.issue.author.url: must be of type string or null",
    ];
    assert_eq!(registry().validate(&event), expected);

    event["payload"]["issue"]["size"] = json!(7);
    expected.push("$.payload.issue.size: is not allowed");
    assert_eq!(registry().validate(&event), expected);
}
