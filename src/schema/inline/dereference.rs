//! `$ref`s as jsonschema-tools reads them: as a way to copy any value to any place.

use serde_json::{Map, Value};

use super::{Document, Inliner, MAX_NESTING, Resolve, too_deep};
use crate::schema::keywords::{self, Holds};
use crate::schema::{Place, Problem};

/// Replaces every `$ref`, even in an example. What stands beside one overrides its target, and
/// definitions stay.
pub fn dereference(document: &Document, resolve: Resolve<'_>) -> Result<Value, Problem> {
    Inliner::new(resolve).value(document, &document.json, &Place::root(), 0)
}

impl Inliner<'_> {
    fn value(
        &mut self,
        document: &Document,
        value: &Value,
        place: &Place,
        depth: usize,
    ) -> Result<Value, Problem> {
        if depth > MAX_NESTING {
            return Err(too_deep(place));
        }
        let members = match value {
            Value::Object(members) => members,
            Value::Array(items) => {
                self.spend(size_of::<Value>())?;
                let items = items.iter();
                return items
                    .map(|it| self.value(document, it, place, depth + 1))
                    .collect();
            }
            scalar => return self.copy(scalar),
        };
        self.subschemas += 1;
        self.spend(0)?;
        let reference = members.get("$ref").filter(|it| it.is_string());
        let mut copied = Map::new();
        for (name, member) in members {
            if name != "$ref" || reference.is_none() {
                self.spend(name.len())?;
                let member = self.member(document, name, member, place, depth + 1)?;
                copied.insert(name.clone(), member);
            }
        }
        let Some(reference) = reference else {
            return Ok(copied.into());
        };
        let mut target = self.follow(document, reference, place, |it, document, target| {
            it.value(document, target, place, depth)
        })?;
        if let Value::Object(target) = &mut target {
            target.extend(copied);
        }
        Ok(target)
    }

    fn member(
        &mut self,
        document: &Document,
        keyword: &str,
        value: &Value,
        place: &Place,
        depth: usize,
    ) -> Result<Value, Problem> {
        let under = |name: &str| keywords::place_under(place, keyword, name);
        match (keywords::holds(keyword), value) {
            (Holds::NamedSchemas, Value::Object(named)) if !value["$ref"].is_string() => named
                .iter()
                .map(|(name, schema)| {
                    self.spend(name.len())?;
                    let schema = self.value(document, schema, &under(name), depth)?;
                    Ok((name.clone(), schema))
                })
                .collect(),
            (Holds::Schemas, _) => self.value(document, value, &under(""), depth),
            _ => self.value(document, value, place, depth),
        }
    }
}
