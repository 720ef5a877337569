//! Composes a whole example event from the examples of its properties, so that none is written twice.

use serde_json::Value;

/// Ends a loop of `$ref`s, which the inliner reports.
const MAX_DEPTH: usize = 16;

/// Each property's first example, with `overrides` (a payload file's `x-example`) laid over them.
pub fn compose(schema: &Value, overrides: Value) -> Value {
    let mut event = first_example(schema, schema, 0).unwrap_or_default();
    if overrides.is_object() {
        overlay(&mut event, overrides);
    }
    event
}

fn first_example(root: &Value, schema: &Value, depth: usize) -> Option<Value> {
    if let Some(given) = schema.get("const").or(schema["examples"].get(0)) {
        return Some(given.clone());
    }
    if depth > MAX_DEPTH {
        return None;
    }
    if let Some(uri) = schema["$ref"].as_str() {
        return first_example(root, root.pointer(uri.strip_prefix('#')?)?, depth + 1);
    }
    let members = schema["properties"]
        .as_object()?
        .iter()
        .filter_map(|(name, property)| {
            Some((name.clone(), first_example(root, property, depth + 1)?))
        });
    Some(members.collect())
}

fn overlay(base: &mut Value, overrides: Value) {
    match (base, overrides) {
        (Value::Object(base), Value::Object(overrides)) => {
            for (name, value) in overrides {
                // One source's data is no default for another's.
                if name == "sourceData" {
                    base.insert(name, value);
                } else {
                    overlay(base.entry(name).or_insert(Value::Null), value);
                }
            }
        }
        (base, value) => *base = value,
    }
}
