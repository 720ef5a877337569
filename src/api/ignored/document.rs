//! The OpenAPI document, parsed only as far as requests need it. Whole, it would take 1.5 MB.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::api::openapi::PUBLISHED;

static DOCUMENT: LazyLock<Document<'static>> =
    LazyLock::new(|| serde_json::from_str(PUBLISHED).expect("a test writes the document"));

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    paths: HashMap<String, HashMap<String, Piece<'a>>>,
    #[serde(borrow)]
    components: Components<'a>,
}

#[derive(Deserialize)]
struct Components<'a> {
    #[serde(borrow)]
    schemas: HashMap<String, Piece<'a>>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Piece<'a> {
    #[serde(borrow)]
    text: &'a RawValue,
    #[serde(skip)]
    parsed: OnceLock<Value>,
}

impl Piece<'_> {
    fn value(&self) -> &Value {
        (self.parsed).get_or_init(|| serde_json::from_str(self.text.get()).unwrap_or_default())
    }
}

/// `method` is in lower case.
pub fn operation(method: &str, route: &str) -> Option<&'static Value> {
    Some(DOCUMENT.paths.get(route)?.get(method)?.value())
}

pub fn operations(method: &str) -> impl Iterator<Item = &'static Value> {
    (DOCUMENT.paths.values()).filter_map(move |it| Some(it.get(method)?.value()))
}

/// The schema that this one's `$ref` names.
pub fn target_of(schema: &Value) -> Option<&'static Value> {
    let name = schema["$ref"].as_str()?;
    let name = name.strip_prefix("#/components/schemas/")?;
    Some(DOCUMENT.components.schemas.get(name)?.value())
}
