//! The rules of Wikimedia's jsonschema-tools (1.3), for the repositories that are kept with it.
//!
//! Its tests demand that a released file equal what it would have written, so these follow it even
//! where JSON Schema says otherwise.

mod compatibility;
mod example;
mod merge;
mod prune;

use serde_json::{Number, Value};

use super::inline::{Document, Resolve, dereference};
use super::{Fault, Shape, Standalone, keywords};
pub use compatibility::first_refusal;
pub use example::add_example;
pub use prune::prune;

/// The largest whole number that JavaScript tells from its neighbours.
pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// The `minimum` and `maximum` for a number that has none.
pub type Bounds = [Number; 2];

/// A `current` file as it would be released, but for a generated example.
pub fn materialize(
    current: &Document,
    resolve: Resolve<'_>,
    bounds: Option<&Bounds>,
) -> Result<Value, Fault> {
    let mut schema = dereference(current, resolve)
        .and_then(|it| merge::merge_all_of(&it))
        .map_err(|problem| Fault::new(&current.name, problem))?;
    // A fragment's examples are not examples of the whole.
    if let (None, Value::Object(schema)) = (current.json.get("examples"), &mut schema) {
        schema.shift_remove("examples");
    }
    bound_numbers(&mut schema, bounds);
    Ok(schema)
}

/// The schema in a form in which nothing that materializing does is a difference.
pub fn comparable(schema: &Standalone, bounds: Option<&Bounds>) -> Result<Standalone, Fault> {
    let mut json = merge::merge_all_of(&schema.json).unwrap_or_else(|_| schema.json.clone());
    bound_numbers(&mut json, bounds);
    round_as_javascript(&mut json);
    json.sort_all_objects();
    Ok(Standalone {
        shape: Shape::read(&json).map_err(|problem| Fault::new(&schema.file, problem))?,
        file: schema.file.clone(),
        json,
    })
}

/// Whether two files hold the same, as JavaScript reads them.
pub fn are_equal(one: &Value, other: &Value) -> bool {
    let [mut one, mut other] = [one.clone(), other.clone()];
    round_as_javascript(&mut one);
    round_as_javascript(&mut other);
    one == other
}

fn bound_numbers(schema: &mut Value, bounds: Option<&Bounds>) {
    let (Value::Object(schema), Some([minimum, maximum])) = (schema, bounds) else {
        return;
    };
    if let Some("number" | "integer") = schema.get("type").and_then(Value::as_str) {
        schema.entry("minimum").or_insert(minimum.clone().into());
        schema.entry("maximum").or_insert(maximum.clone().into());
    }
    for (keyword, _, inner) in keywords::inner_schemas(schema) {
        if !matches!(
            keyword,
            "if" | "then" | "else" | "$defs" | "dependentSchemas"
        ) {
            bound_numbers(inner, bounds);
        }
    }
}

/// jsonschema-tools releases 9223372036854775807 as 9223372036854776000, and 1.0 as 1.
fn round_as_javascript(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(round_as_javascript),
        Value::Object(members) => members.values_mut().for_each(round_as_javascript),
        Value::Number(number) => *json = javascript_number(number.as_f64().unwrap_or_default()),
        _ => {}
    }
}

fn javascript_number(number: f64) -> Value {
    super::shape::canonical(&number.into())
}

/// Puts the keys of every object in the order in which jsonschema-tools writes them.
pub fn sort_keys(json: &mut Value) {
    const FIRST: [&str; 10] = [
        "title",
        "description",
        "$id",
        "$schema",
        "type",
        "additionalProperties",
        "required",
        "properties",
        "allOf",
        "examples",
    ];
    match json {
        Value::Array(items) => items.iter_mut().for_each(sort_keys),
        Value::Object(members) => {
            let mut sorted = Vec::from_iter(std::mem::take(members));
            sorted.sort_by_cached_key(|(key, _)| {
                let rank = FIRST.iter().position(|it| it == key);
                (rank.unwrap_or(FIRST.len()), key.to_lowercase())
            });
            members.extend(sorted);
            members.values_mut().for_each(sort_keys);
        }
        _ => {}
    }
}
