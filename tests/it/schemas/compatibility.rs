//! Which modes each kind of edit keeps.

use axiom::internals::schema::{Change, Mode, Standalone, changes};
use serde_json::{Value, json};

const ALL: &str = "BACKWARD FORWARD FULL";

fn base() -> Value {
    json!({
        "type": "object",
        "required": ["id"],
        "properties": {
            "id": {"type": "string", "description": "The build."},
            "description": {"type": "string"},
            "examples": {"type": "array", "items": {"type": "string"}},
            "status": {"enum": ["passed", "failed"]},
            "seconds": {"type": "integer", "maximum": 60},
            "owner": {"anyOf": [{"$ref": "#/$defs/person"}, {"type": "null"}]},
            "watchers": {"type": "array", "items": {"$ref": "#/$defs/person"}},
            "choice": {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
            "counts": {"type": "object", "additionalProperties": {"type": "integer"}},
        },
        "$defs": {
            "person": {"type": "object", "additionalProperties": false, "properties": {"login": {"type": "string"}}},
        },
    })
}

/// The changes when the member at `pointer` is set, or removed by `null`.
fn edit(pointer: &str, value: Value) -> Vec<Change> {
    let mut new = base();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let parent = new.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value {
        Value::Null => parent.remove(name),
        value => parent.insert(name.to_owned(), value),
    };
    between(base(), new)
}

fn between(old: Value, new: Value) -> Vec<Change> {
    changes(
        &Standalone::from_json(old).unwrap(),
        &Standalone::from_json(new).unwrap(),
    )
}

fn kept(changes: &[Change]) -> String {
    Mode::kept_by(changes)
        .iter()
        .map(Mode::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn check(pointer: &str, value: Value, modes: &str, first_change: &str) {
    let changes = edit(pointer, value);
    assert_eq!(kept(&changes), modes, "{changes:?}");
    assert!(
        changes[0].to_string().starts_with(first_change),
        "{}",
        changes[0]
    );
    assert!(changes.iter().all(|change| !change.breaks(Mode::None)));
}

#[test]
fn optional_properties_and_wording_keep_every_mode() {
    check(
        "/properties/branch",
        json!({"type": "string", "maxLength": 9}),
        ALL,
        "$.branch: property added",
    );
    check(
        "/$defs/person/properties/name",
        json!({"type": "string"}),
        ALL,
        "$.owner.name: property added",
    );
    check(
        "/properties/id/description",
        json!("Its id."),
        ALL,
        "$.id: new wording in `description`",
    );
    check(
        "/properties/description/examples",
        json!(["a"]),
        ALL,
        "$.description: new wording in `examples`",
    );
    check(
        "/properties/choice/properties",
        json!({"c": {"type": "string"}}),
        ALL,
        "$.choice.c: property added",
    );
}

#[test]
fn a_removed_renamed_or_retyped_property_breaks_full() {
    check(
        "/properties/seconds",
        json!(null),
        "BACKWARD FORWARD",
        "$.seconds: property removed",
    );
    check(
        "/$defs/person/properties",
        json!({"user": {"type": "string"}}),
        "FORWARD",
        "$.owner.login: property removed or renamed",
    );
    check(
        "/properties/id/type",
        json!("integer"),
        "",
        "$.id: retyped from string to integer",
    );
    check(
        "/properties/seconds/type",
        json!("number"),
        "BACKWARD",
        "$.seconds: retyped from integer to number",
    );
    check(
        "/properties/id/type",
        json!(["string", "null"]),
        "BACKWARD",
        "$.id: retyped from string to string or null",
    );
    check(
        "/properties/owner",
        json!({"$ref": "#/$defs/person"}),
        "FORWARD",
        "$.owner: retyped from object or null to object",
    );
    check(
        "/properties/watchers/items",
        json!({"type": "string"}),
        "",
        "$.watchers[]: retyped",
    );
}

#[test]
fn a_property_named_like_an_annotation_is_a_property() {
    check(
        "/properties/description",
        json!(null),
        "BACKWARD FORWARD",
        "$.description: property removed",
    );
    check(
        "/properties/description/type",
        json!("object"),
        "",
        "$.description: retyped",
    );
    check(
        "/properties/examples/items/type",
        json!("integer"),
        "",
        "$.examples[]: retyped",
    );
}

#[test]
fn a_new_constraint_breaks_backward() {
    check(
        "/required",
        json!(["id", "status"]),
        "FORWARD",
        "$.status: is now `required`",
    );
    check(
        "/properties/id/maxLength",
        json!(9),
        "FORWARD",
        "$.id: `maxLength` 9 added",
    );
    check(
        "/properties/id/pattern",
        json!("^b"),
        "FORWARD",
        "$.id: `pattern` added",
    );
    check(
        "/properties/id/enum",
        json!(["a"]),
        "FORWARD",
        "$.id: `enum` [a] added",
    );
    check(
        "/additionalProperties",
        json!(false),
        "FORWARD",
        "$: `additionalProperties: false` added",
    );
    check(
        "/properties/status/enum",
        json!(["passed"]),
        "FORWARD",
        "$.status: `enum` lost [failed]",
    );
    check(
        "/properties/seconds/maximum",
        json!(30),
        "FORWARD",
        "$.seconds: `maximum` changed from 60 to 30",
    );
    check(
        "/$defs/person/required",
        json!(["login"]),
        "FORWARD",
        "$.owner.login: is now `required`",
    );
}

#[test]
fn a_dropped_constraint_breaks_forward() {
    check(
        "/required",
        json!(null),
        "BACKWARD",
        "$.id: is no longer `required`",
    );
    check(
        "/properties/seconds/maximum",
        json!(null),
        "BACKWARD",
        "$.seconds: `maximum` 60 removed",
    );
    check(
        "/properties/status",
        json!({"type": "string"}),
        "BACKWARD",
        "$.status: `enum` [passed, failed] removed",
    );
}

#[test]
fn opening_a_closed_object_breaks_only_full() {
    check(
        "/$defs/person/additionalProperties",
        json!(null),
        "BACKWARD FORWARD",
        "$.owner: `additionalProperties: false` removed",
    );
}

#[test]
fn a_changed_clause_keeps_only_the_direction_that_can_be_proved() {
    for (keyword, old, new, modes) in [
        ("multipleOf", json!(2), json!(4), "FORWARD"),
        ("multipleOf", json!(4), json!(2), "BACKWARD"),
        ("pattern", json!("^a"), json!("^b"), ""),
        ("format", json!("uri"), json!("email"), ""),
    ] {
        let changes = between(json!({keyword: old}), json!({keyword: new}));
        assert_eq!(kept(&changes), modes, "{changes:?}");
    }
}

#[test]
fn a_longer_enum_passes_with_a_warning() {
    let changes = edit(
        "/properties/status/enum",
        json!(["failed", "passed", "skipped"]),
    );
    assert_eq!(kept(&changes), ALL);
    assert!(changes[0].is_warning);
    check(
        "/properties/status/enum",
        json!(["passed", "broken"]),
        "",
        "$.status: `enum` lost [failed]",
    );
}

#[test]
fn where_the_checker_cannot_tell_it_says_so_and_fails() {
    for (pointer, value) in [
        (
            "/properties/choice/oneOf",
            json!([{"required": ["a"]}, {"required": ["c"]}]),
        ),
        (
            "/properties/choice/properties",
            json!({"a": {"type": "string"}}),
        ),
        (
            "/properties/counts/properties",
            json!({"total": {"type": "string"}}),
        ),
        ("/patternProperties", json!({"^x": {"type": "string"}})),
    ] {
        let changes = edit(pointer, value);
        assert!(
            changes[0].description.contains("cannot tell"),
            "{changes:?}"
        );
        assert!(changes[0].breaks(Mode::Backward));
    }
}

#[test]
fn the_same_constraints_written_another_way_are_no_change() {
    let name = json!({"type": "string"});
    for (old, new) in [
        (
            json!({"type": ["string", "null"]}),
            json!({"oneOf": [{"type": "null"}, name]}),
        ),
        (
            json!({"required": ["a", "b"], "maximum": 1}),
            json!({"maximum": 1.0, "required": ["b", "a"]}),
        ),
        (
            json!({"properties": {"a": name, "b": name}}),
            json!({"allOf": [{"$ref": "#/$defs/a"}], "properties": {"b": name}, "$defs": {"a": {"properties": {"a": name}}}}),
        ),
    ] {
        assert!(between(old, new).is_empty());
    }
}
