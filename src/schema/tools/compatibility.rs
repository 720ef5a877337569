//! jsonschema-tools' own test of compatibility, which compares two files as plain JSON: all that
//! the old one says must still be there.

use serde_json::Value;

use crate::schema::shape::canonical;

const MAY_CHANGE: [&str; 4] = ["$id", "description", "examples", "maxLength"];

/// The path in the file, such as `.properties.id.type`, at which that test fails.
pub fn first_refusal(old: &Value, new: &Value) -> Option<String> {
    let step = |name: &dyn std::fmt::Display, rest: String| format!(".{name}{rest}");
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, before)| {
            let rest = refusal_under(key, before, new.get(key))?;
            Some(step(key, rest))
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.iter().enumerate().find_map(|(index, before)| {
                Some(step(&index, refusal_under("", before, new.get(index))?))
            })
        }
        _ => (canonical(old) != canonical(new)).then(String::new),
    }
}

fn refusal_under(key: &str, old: &Value, new: Option<&Value>) -> Option<String> {
    let is_within = |few: &[Value], many: &[Value]| few.iter().all(|it| many.contains(it));
    let is_kept = match (key, old, new) {
        _ if MAY_CHANGE.contains(&key) => true,
        (_, _, None) => false,
        ("required", Value::Array(old), Some(Value::Array(new))) => {
            is_within(old, new) && is_within(new, old)
        }
        ("enum", Value::Array(old), Some(Value::Array(new))) => is_within(old, new),
        (_, _, Some(new)) => return first_refusal(old, new),
    };
    (!is_kept).then(String::new)
}
