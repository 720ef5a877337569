//! The grammar of JSON Schema: its drafts, and which keywords hold schemas or only words.

use serde_json::{Map, Value};

use super::{Place, Problem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Draft {
    Seven,
    TwentyTwelve,
}

impl Draft {
    /// The draft that a document declares; 2020-12 if it declares none.
    pub fn of(document: &Value) -> Result<Self, Problem> {
        let Some(declared) = document.get("$schema") else {
            return Ok(Self::TwentyTwelve);
        };
        let address = declared.as_str().unwrap_or_default().trim_end_matches('#');
        match address.split_once("://") {
            Some(("http" | "https", "json-schema.org/draft/2020-12/schema")) => Ok(Self::TwentyTwelve),
            Some(("http" | "https", "json-schema.org/draft-07/schema")) => Ok(Self::Seven),
            _ => Err(Place::root().problem(format!(
                "`$schema` {declared} is not a supported draft, and nothing is fetched; write \
                 https://json-schema.org/draft/2020-12/schema or http://json-schema.org/draft-07/schema#"
            ))),
        }
    }
}

/// Whether a keyword only describes, so that it may always change.
pub fn is_annotation(keyword: &str) -> bool {
    matches!(
        keyword,
        "title"
            | "description"
            | "examples"
            | "default"
            | "$comment"
            | "deprecated"
            | "readOnly"
            | "writeOnly"
    ) || keyword.starts_with("x-")
}

pub fn holds_definitions(keyword: &str) -> bool {
    matches!(keyword, "$defs" | "definitions")
}

/// How a keyword's value holds further schemas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// One schema, or an array of them.
    Schemas,
    /// An object whose names are the author's, so never keywords.
    NamedSchemas,
    Nothing,
}

pub fn holds(keyword: &str) -> Holds {
    match keyword {
        "properties" | "patternProperties" | "dependentSchemas" | "dependencies" => {
            Holds::NamedSchemas
        }
        "additionalProperties"
        | "propertyNames"
        | "items"
        | "additionalItems"
        | "contains"
        | "allOf"
        | "anyOf"
        | "oneOf"
        | "not"
        | "if"
        | "then"
        | "else" => Holds::Schemas,
        _ => Holds::Nothing,
    }
}

/// The place that a schema under `keyword`, and under `name` within it, describes.
pub fn place_under(place: &Place, keyword: &str, name: &str) -> Place {
    match keyword {
        "properties" => place.member(name),
        "patternProperties" | "additionalProperties" => place.other_members(),
        "items" | "additionalItems" | "contains" => place.items(),
        _ => place.clone(),
    }
}

/// The schemas directly within one, definitions included, each with its keyword and its name.
pub fn inner_schemas(
    schema: &mut Map<String, Value>,
) -> impl Iterator<Item = (&str, &str, &mut Value)> {
    schema.iter_mut().flat_map(|(keyword, value)| {
        let keyword = keyword.as_str();
        let held = match holds_definitions(keyword) {
            true => Holds::NamedSchemas,
            false => holds(keyword),
        };
        match (held, value) {
            (Holds::NamedSchemas, Value::Object(named)) => Vec::from_iter(
                named
                    .iter_mut()
                    .map(|(name, it)| (keyword, name.as_str(), it)),
            ),
            (Holds::Schemas, Value::Array(schemas)) => {
                Vec::from_iter(schemas.iter_mut().map(|it| (keyword, "", it)))
            }
            (Holds::Schemas, only) => vec![(keyword, "", only)],
            _ => Vec::new(),
        }
    })
}
