//! The keywords that validation would not act on, as opposed to those with a malformed value.

use serde_json::{Map, Value};

use super::Bound;
use crate::schema::keywords::{self, Draft, Holds};

pub const UNKNOWN: &str =
    "is not a JSON Schema keyword; check its spelling, or start a note of your own with `x-`";
pub const WHOLE_FACTOR: &str = "must be a whole number above 0, since the validator gets fractions wrong; count in a smaller unit";

/// Completes "`keyword` …", if `schema` should not have that keyword.
pub fn why_unenforced(
    keyword: &str,
    schema: &Map<String, Value>,
    draft: Draft,
) -> Option<&'static str> {
    let is_seven = draft == Draft::Seven;
    let holds = |name: &str, test: fn(&Value) -> bool| schema.get(name).is_some_and(test);
    let is_fraction = |it: &Value| it.as_f64().is_some_and(|it| it.fract() != 0.0);
    Some(match keyword {
        "prefixItems"
        | "unevaluatedItems"
        | "unevaluatedProperties"
        | "$dynamicRef"
        | "$dynamicAnchor"
        | "$recursiveRef"
        | "$recursiveAnchor"
        | "$anchor"
        | "$vocabulary"
        | "contentEncoding"
        | "contentMediaType"
        | "contentSchema" => {
            "is not supported, because the validator would get it wrong; write the schema without it"
        }
        "$id" | "$schema" => {
            "is supported only at the top of a file; move this schema to a file of its own"
        }
        "$defs" | "definitions" if !holds(keyword, Value::is_object) => {
            "must be an object of named schemas"
        }
        "dependentRequired" | "dependentSchemas" | "minContains" | "maxContains" if is_seven => {
            "is not part of draft-07; remove it, or declare draft 2020-12"
        }
        "dependencies" | "additionalItems" if !is_seven => {
            "is not part of draft 2020-12; remove it, or declare draft-07"
        }
        "additionalItems" if !holds("items", Value::is_array) => {
            "does nothing without an array of `items`; remove it"
        }
        "minContains" | "maxContains" if !schema.contains_key("contains") => {
            "does nothing without `contains`; add that, or remove it"
        }
        "then" | "else" if !schema.contains_key("if") => {
            "does nothing without `if`; add that, or remove it"
        }
        // The draft-07 metaschema of jsonschema-tools lacks these two, so they may hold anything.
        "deprecated" | "writeOnly" if !holds(keyword, Value::is_boolean) => "must be true or false",
        "multipleOf" if holds(keyword, is_fraction) => WHOLE_FACTOR,
        "type" | "const" | "enum" | "required" | "pattern" | "format" | "multipleOf"
        | "uniqueItems" | "dependentRequired" | "minContains" | "maxContains" | "$ref"
        | "$defs" | "definitions" => return None,
        _ if keywords::is_annotation(keyword)
            || keywords::holds(keyword) != Holds::Nothing
            || keyword.parse::<Bound>().is_ok() =>
        {
            return None;
        }
        _ => UNKNOWN,
    })
}
