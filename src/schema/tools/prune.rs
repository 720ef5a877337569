//! Takes from a schema the keywords that jsonschema-tools lets pass and Axiom would refuse.

use std::collections::HashSet;

use serde_json::Value;

use crate::schema::keywords::{self, Draft};
use crate::schema::shape::why_unenforced;
use crate::schema::{Place, Problem};

/// Gives a problem for each keyword that it took, but for the `$id` and `$schema` that an included
/// fragment brings along.
pub fn prune(schema: &mut Value) -> Vec<Problem> {
    let mut taken = Vec::new();
    // A draft that is not supported is reported when the schema is read.
    if let Ok(draft) = Draft::of(schema) {
        prune_at(schema, draft, None, &mut taken);
    }
    taken
}

/// `place` is `None` at the top of the file.
fn prune_at(schema: &mut Value, draft: Draft, place: Option<Place>, taken: &mut Vec<Problem>) {
    let Value::Object(schema) = schema else {
        return;
    };
    let is_top = place.is_none();
    let place = place.unwrap_or_else(Place::root);
    let mut unwanted = HashSet::new();
    for keyword in schema.keys() {
        if matches!(keyword.as_str(), "$id" | "$schema") {
            unwanted.extend((!is_top).then(|| keyword.clone()));
        } else if let Some(why) = why_unenforced(keyword, schema, draft) {
            taken.push(place.problem(format!("`{}` {why}", keyword.escape_debug())));
            unwanted.insert(keyword.clone());
        }
    }
    schema.retain(|keyword, _| !unwanted.contains(keyword));
    for (keyword, name, inner) in keywords::inner_schemas(schema) {
        let place = match keywords::holds_definitions(keyword) {
            true => place.member(keyword).member(name),
            false => keywords::place_under(&place, keyword, name),
        };
        prune_at(inner, draft, Some(place), taken);
    }
}
