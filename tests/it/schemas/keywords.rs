//! Each keyword is validated rightly or refused by name.

use axiom::internals::schema::{Standalone, Validator};
use serde_json::{Value, json};

use super::generate::Generator;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn compile(schema: &Value) -> Validator {
    Validator::compile(&Standalone::from_json(schema.clone()).unwrap().shape).unwrap()
}

#[track_caller]
fn check(schema: Value, valid: Value, invalid: Value, error: &str) {
    let validator = compile(&schema);
    assert_eq!(validator.validate(&valid), [""; 0]);
    assert_eq!(validator.validate(&invalid), [error]);
}

#[test]
fn what_would_be_misjudged_or_ignored_is_refused_by_name() {
    for (keyword, schema) in [
        ("prefixItems", json!({"prefixItems": [{}]})),
        ("$dynamicRef", json!({"$dynamicRef": "#a"})),
        ("$dynamicAnchor", json!({"$dynamicAnchor": "a"})),
        ("$vocabulary", json!({"$vocabulary": {}})),
        ("contentEncoding", json!({"contentEncoding": "base64"})),
        (
            "unevaluatedProperties",
            json!({"unevaluatedProperties": false}),
        ),
        ("$id", json!({"items": {"$id": "/inner"}})),
        (
            "$schema",
            json!({"$schema": "http://json-schema.org/draft-04/schema#"}),
        ),
        ("enum", json!({"enum": []})),
        ("multipleOf", json!({"multipleOf": 0.1})),
        ("maxlength", json!({"$defs": {"unused": {"maxlength": 3}}})),
        ("maxLength", json!({"maxLength": -1})),
        ("minimum", json!({"minimum": "1"})),
        ("required", json!({"required": true})),
        ("type", json!({"type": ["string", "string"]})),
        ("examples", json!({"examples": "one"})),
        ("then", json!({"then": {}})),
        ("items", json!({"items": [{}]})),
        ("dependencies", json!({"dependencies": {}})),
        (
            "dependentRequired",
            json!({"$schema": DRAFT_7, "dependentRequired": {}}),
        ),
        (
            "maxLength",
            json!({"$schema": DRAFT_7, "items": {"$ref": "#/definitions/a", "maxLength": 1}, "definitions": {"a": {}}}),
        ),
    ] {
        let fault = Standalone::from_json(schema).unwrap_err();
        assert!(fault.message.contains(&format!("`{keyword}`")), "{fault}");
    }
}

#[test]
fn valicos_known_mistakes_are_avoided() {
    check(
        json!({"pattern": r"^\d\w.$"}),
        json!("1_é"),
        json!("٢é\r"),
        r"$: must match ^\d\w.$",
    );
    check(
        json!({"pattern": r"^[\w\-.[]+\b"}),
        json!("a-.["),
        json!("é"),
        r"$: must match ^[\w\-.[]+\b",
    );
    check(
        json!({"multipleOf": 2}),
        json!(-4.0),
        json!(-0.5),
        "$: must be a multiple of 2",
    );
    check(
        json!({"uniqueItems": true}),
        json!([1, 1.5]),
        json!([1, 1.0]),
        "$: must not repeat an item",
    );
    check(
        json!({"const": [1]}),
        json!([1.0]),
        json!([2]),
        "$: must be [1]",
    );
    check(
        json!({"$defs": {"type": {"minLength": 1}}, "$ref": "#/$defs/type", "maxLength": 2}),
        json!("ab"),
        json!("abc"),
        "$: must have at most 2 characters",
    );
    check(
        json!({"properties": {"properties": {"type": "object", "properties": {"$id": {"type": "string"}}}}, "examples": [{"type": 1}]}),
        json!({"properties": {"$id": "a"}}),
        json!({"properties": {"$id": 1}}),
        "$.properties.$id: must be of type string",
    );
}

#[test]
fn an_error_inside_a_nullable_union_names_the_innermost_place() {
    check(
        json!({"anyOf": [{"type": "object", "properties": {"a/b": {"enum": ["x", "y"]}}}, {"type": "null"}]}),
        json!(null),
        json!({"a/b": "z"}),
        "$[\"a/b\"]: must be one of [x, y]",
    );
}

#[test]
fn draft_7_tuples_and_dependencies_hold() {
    check(
        json!({"$schema": DRAFT_7, "items": [{"type": "string"}], "additionalItems": false}),
        json!(["a"]),
        json!(["a", "b"]),
        "$[1]: is not allowed",
    );
    check(
        json!({"$schema": DRAFT_7, "dependencies": {"a": ["b"]}}),
        json!({"a": 1, "b": 1}),
        json!({"a": 1}),
        "$.b: is required beside \"a\"",
    );
}

#[test]
fn valico_agrees_with_jsonschema_on_generated_schemas() {
    let mut verdicts = [0, 0];
    for seed in 0..900 {
        let mut generator = Generator::new(seed);
        let schema = generator.document();
        let (ours, judge) = (
            compile(&schema),
            jsonschema::draft202012::new(&schema).unwrap(),
        );
        for _ in 0..20 {
            let event = generator.event(&schema);
            let errors = ours.validate(&event);
            assert_eq!(
                errors.is_empty(),
                judge.is_valid(&event),
                "{errors:?} for {event} under {schema}"
            );
            verdicts[usize::from(errors.is_empty())] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 3000), "{verdicts:?}");
}
