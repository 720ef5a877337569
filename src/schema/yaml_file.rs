//! Reads and writes YAML as jsonschema-tools does: `no` and `on` are words, and `010` is eight.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, UserMessageFormatter};

use super::Fault;

// These count what aliases expand to.
const MAX_VALUES: usize = 200_000;
const MAX_MEGABYTES: usize = 8;
const MAX_NESTING: usize = 64;

/// A syntax error or a repeated key names its line. A file of only comments gives null.
pub fn parse(file: &str, text: &str) -> Result<Value, Fault> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_VALUES,
            max_total_scalar_bytes: MAX_MEGABYTES << 20,
            max_recorded_anchor_events: 2 * MAX_VALUES,
            max_recorded_anchor_bytes: MAX_MEGABYTES << 20,
            max_depth: MAX_NESTING,
            enforce_alias_anchor_ratio: false,
        },
        strict_booleans: true,
        legacy_octal_numbers: true,
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options(text, options) {
        Ok(Json(json)) => Ok(json),
        Err(error) => Err(Fault::new(file, explain(&error))),
    }
}

fn explain(error: &Error) -> String {
    match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => {
            format!("nests deeper than the limit of {MAX_NESTING} levels of YAML; flatten it")
        }
        Some(_) => format!(
            "with its aliases expanded the file grows past the limit of {MAX_VALUES} values or \
             {MAX_MEGABYTES} MB; repeat less"
        ),
        None => format!(
            "not valid YAML: {}",
            error.render_with_formatter(&UserMessageFormatter)
        ),
    }
}

/// Fails unless the text reads back as `json`, since a released file cannot be corrected.
pub fn write(file: &str, json: &Value) -> Result<String, Fault> {
    let text = serde_saphyr::to_string(json).map_err(|error| Fault::new(file, error))?;
    if parse(file, &text)? != *json {
        let message =
            "would not read back the same as YAML; look for unusual characters in its texts";
        return Err(Fault::new(file, message));
    }
    Ok(text)
}

/// A [`Value`] that rounds a whole number of over 64 bits, as it would in JSON, and does not refuse it.
struct Json(Value);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor).map(Self)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value that JSON has too")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some((name, Json(value))) = members.next_entry::<Option<String>, _>()? {
            object.insert(name.unwrap_or_else(|| "null".to_owned()), value);
        }
        Ok(object.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(Json(item)) = items.next_element()? {
            array.push(item);
        }
        Ok(array.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }
}
