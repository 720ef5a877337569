//! The example that jsonschema-tools makes up for a schema that has none.
//!
//! It runs json-schema-faker with a die that always falls the same way, and its tests expect that
//! very example. This gives it for plain schemas, and says so where it cannot.

use serde_json::{Map, Value};

use super::{MAX_SAFE_INTEGER, javascript_number};
use crate::schema::{Place, Problem};

const DIE: f64 = 0.15;
const WORD: &str = "dolor";
const MAP_KEY: &str = "dolorb";
const UNBOUNDED: f64 = 1e8;
const MAX_BYTES: f64 = 1e6;

const NOT_FOLLOWED: [&str; 12] = [
    "pattern",
    "patternProperties",
    "dependencies",
    "not",
    "if",
    "allOf",
    "anyOf",
    "oneOf",
    "multipleOf",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "additionalItems",
];

/// Leaves a schema that has examples as it is.
pub fn add_example(schema: &mut Value) -> Result<(), Problem> {
    if !schema.is_object() || schema["examples"].get(0).is_some() {
        return Ok(());
    }
    let mut example = Faker { bytes: 0.0 }.value(schema, &Place::root())?;
    if let Some(uri) = example.get_mut("$schema") {
        uri.clone_from(&schema["$id"]);
    }
    schema["examples"] = vec![example].into();
    Ok(())
}

struct Faker {
    bytes: f64,
}

impl Faker {
    fn value(&mut self, schema: &Value, place: &Place) -> Result<Value, Problem> {
        self.spend(16.0, place)?;
        let given = schema.get("default").or(schema.get("const"));
        if given.is_none() && NOT_FOLLOWED.iter().any(|it| schema.get(it).is_some()) {
            return Err(cannot(place));
        }
        if let Some(given) = given.or_else(|| listed_value(schema)) {
            self.spend(given.to_string().len() as f64, place)?;
            return Ok(given.clone());
        }
        let limit = |keyword: &str, usual: f64| schema[keyword].as_f64().unwrap_or(usual);
        let (low, high) = (limit("minimum", -UNBOUNDED), limit("maximum", UNBOUNDED));
        let types = schema["type"].as_array();
        let chosen = types.and_then(|it| pick(it)).unwrap_or(&schema["type"]);
        match chosen.as_str() {
            Some("null") => Ok(Value::Null),
            Some("boolean") => Ok(false.into()),
            Some("integer") => Ok(javascript_number(roll(low.ceil(), high.floor()))),
            Some("number") => Ok(javascript_number(DIE * (high - low) + low)),
            Some("string") => self.text(schema, place),
            Some("array") => self.list(schema, place),
            Some("object") => self.object(schema, place),
            _ => Err(cannot(place)),
        }
    }

    fn text(&mut self, schema: &Value, place: &Place) -> Result<Value, Problem> {
        let shortest = schema["minLength"].as_f64().unwrap_or_default();
        let longest = (schema["maxLength"].as_f64()).unwrap_or(MAX_SAFE_INTEGER as f64);
        self.spend(shortest, place)?;
        let (mut text, length) = match schema["format"].as_str() {
            Some("date-time") => ("2021-01-01T00:00:00.0Z".to_owned(), longest),
            Some("uri-reference") => ("http://example.org".to_owned(), longest),
            Some(_) => return Err(cannot(place)),
            None => {
                let words = (shortest as usize).div_ceil(WORD.len()).max(1);
                (WORD.repeat(words), roll(shortest, longest))
            }
        };
        text.truncate(length as usize);
        Ok(text.into())
    }

    fn list(&mut self, schema: &Value, place: &Place) -> Result<Value, Problem> {
        let Some(items) = schema.get("items") else {
            return Ok(Value::Array(Vec::new()));
        };
        let fewest = schema["minItems"].as_f64();
        let most = schema["maxItems"].as_f64().filter(|it| *it > 0.0);
        let length = most.unwrap_or_else(|| roll(fewest.unwrap_or(1.0), 5.0));
        let is_repeat_refused = length > 1.0 && schema["uniqueItems"] == true;
        if is_repeat_refused || (most.is_none() && fewest.is_some_and(|it| it > 5.0)) {
            return Err(cannot(place));
        }
        let place = place.items();
        (0..length as usize)
            .map(|_| self.value(items, &place))
            .collect()
    }

    fn object(&mut self, schema: &Value, place: &Place) -> Result<Value, Problem> {
        let mut members = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            self.spend(name.len() as f64, place)?;
            members.insert(name.clone(), self.value(property, &place.member(name))?);
        }
        if members.is_empty() {
            let entry = self.value(&schema["additionalProperties"], &place.other_members())?;
            members.insert(MAP_KEY.to_owned(), entry);
        }
        Ok(members.into())
    }

    fn spend(&mut self, bytes: f64, place: &Place) -> Result<(), Problem> {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            return Err(cannot(place));
        }
        Ok(())
    }
}

/// A value of the `enum`. The faker passes over negative numbers.
fn listed_value(schema: &Value) -> Option<&Value> {
    let values = schema["enum"].as_array()?.iter();
    let values = values.filter(|it| it.as_f64().is_none_or(|number| number >= 0.0));
    pick(&Vec::from_iter(values)).copied()
}

fn pick<T>(choices: &[T]) -> Option<&T> {
    choices.get((DIE * choices.len() as f64) as usize)
}

fn roll(low: f64, high: f64) -> f64 {
    (DIE * (high - low + 1.0)).floor() + low
}

fn cannot(place: &Place) -> Problem {
    place.problem(
        "`shouldGenerateExample` is set, but Axiom cannot make up the value that jsonschema-tools \
         would; write an event under `examples`, at the top of the file",
    )
}
