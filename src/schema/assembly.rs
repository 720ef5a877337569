//! Assembles one schema for each event type from the hand-written files of `schemas/events/`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rust_embed::Embed;
use semver::Version;
use serde_json::{Map, Value};

use super::inline::Document;
use super::{Fault, example, json_file};

const ENVELOPE: &str = "envelope.json";
const DEFINITIONS: &str = "defs.json";
const LOCAL_DEFINITION: &str = "#/$defs/";

#[derive(Embed)]
#[folder = "schemas/events"]
struct Embedded;

/// The text of `envelope.json`, `defs.json` and `payloads/<type>.json`, by those names.
#[derive(Debug, Clone, Default)]
pub struct EventFiles(BTreeMap<String, Cow<'static, [u8]>>);

impl EventFiles {
    pub fn embedded() -> Self {
        let files = Embedded::iter()
            .filter_map(|name| Some((name.to_string(), Embedded::get(&name)?.data)));
        Self(files.collect())
    }

    /// Adds or replaces a file.
    pub fn with(mut self, name: &str, text: impl Into<String>) -> Self {
        self.0
            .insert(name.to_owned(), Cow::Owned(text.into().into_bytes()));
        self
    }

    pub fn json(&self, name: &str) -> Result<Value, Fault> {
        let bytes = self
            .0
            .get(name)
            .ok_or_else(|| Fault::new(name, "the file is missing"))?;
        json_file::parse(name, &String::from_utf8_lossy(bytes))
    }

    /// The types that have a payload file.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.0
            .keys()
            .filter_map(|name| name.strip_prefix("payloads/")?.strip_suffix(".json"))
    }

    pub(super) fn assembler(&self) -> Result<Assembler<'_>, Fault> {
        let Some(Value::Object(definitions)) = self.object(DEFINITIONS)?.remove("$defs") else {
            return Err(Fault::new(
                DEFINITIONS,
                "needs `$defs`, an object of named schemas",
            ));
        };
        Ok(Assembler {
            files: self,
            envelope: self.object(ENVELOPE)?,
            definitions,
        })
    }

    fn object(&self, name: &str) -> Result<Map<String, Value>, Fault> {
        let mut json = self.json(name)?;
        visit_references(&mut json, &mut |uri| {
            if let Some(local) = uri.trim_start_matches("../").strip_prefix(DEFINITIONS) {
                *uri = local.to_owned();
            }
        });
        match json {
            Value::Object(members) => Ok(members),
            _ => Err(Fault::new(name, "must hold a JSON object")),
        }
    }
}

/// Holds the parts that every type shares, parsed once.
pub struct Assembler<'a> {
    files: &'a EventFiles,
    envelope: Map<String, Value>,
    definitions: Map<String, Value>,
}

/// One type's schema, with `$ref`s only to its own `$defs`.
pub struct Assembled {
    pub uri: String,
    pub description: String,
    /// Named after the payload file, which is where a fault is looked for first.
    pub document: Document,
    example_overrides: Value,
}

impl Assembler<'_> {
    pub fn assemble(&self, event_type: &str) -> Result<Assembled, Fault> {
        let name = format!("payloads/{event_type}.json");
        let payload = self.files.object(&name)?;
        self.wrap(event_type, name, payload)
    }

    /// Puts the envelope around what a payload file holds. `name` is that file's.
    pub fn wrap(
        &self,
        event_type: &str,
        name: String,
        mut payload: Map<String, Value>,
    ) -> Result<Assembled, Fault> {
        payload.shift_remove("$schema");
        let own_members = payload.shift_remove("x-envelope");
        let example_overrides = payload.shift_remove("x-example").unwrap_or_default();
        let version = (payload.shift_remove("x-version"))
            .and_then(|version| version.as_str()?.parse::<Version>().ok())
            .ok_or_else(|| Fault::new(&name, "needs an `x-version` such as \"1.0.0\""))?;
        let description = (payload.get("description").and_then(Value::as_str))
            .ok_or_else(|| {
                Fault::new(
                    &name,
                    "needs a `description` that says when the event happens",
                )
            })?
            .to_owned();

        let title = format!("axiom/{event_type}");
        let uri = format!("/{title}/{version}");
        let mut schema = self.envelope.clone();
        for (keyword, text) in [
            ("description", &description),
            ("title", &title),
            ("$id", &uri),
        ] {
            schema.shift_insert(
                usize::from(schema.len() > 1),
                keyword.to_owned(),
                text.as_str().into(),
            );
        }
        let mut json = Value::Object(schema);
        for (member, schema) in own_members.iter().filter_map(Value::as_object).flatten() {
            json["properties"][member] = schema.clone();
        }
        property(&mut json, "type")?.insert("const".to_owned(), event_type.into());
        property(&mut json, "$schema")?.insert("examples".to_owned(), vec![uri.as_str()].into());
        *property(&mut json, "payload")? = payload;
        json["$defs"] = self.definitions_used_by(&mut json);
        Ok(Assembled {
            uri,
            description,
            document: Document { name, json },
            example_overrides,
        })
    }

    /// A name that is not defined is left for the inliner to report with its place.
    fn definitions_used_by(&self, schema: &mut Value) -> Value {
        let mut used = BTreeMap::new();
        let mut wanted = referenced_names(schema);
        while let Some(name) = wanted.pop_first() {
            if let Some(definition) = self
                .definitions
                .get(&name)
                .filter(|_| !used.contains_key(&name))
            {
                let mut definition = definition.clone();
                wanted.append(&mut referenced_names(&mut definition));
                used.insert(name, definition);
            }
        }
        used.into_iter().collect()
    }
}

impl Assembled {
    /// The schema as it is published, with a whole event in `examples`.
    pub fn with_example(mut self) -> Document {
        let event = example::compose(&self.document.json, self.example_overrides);
        self.document.json["examples"] = vec![event].into();
        self.document
    }
}

fn property<'a>(envelope: &'a mut Value, name: &str) -> Result<&'a mut Map<String, Value>, Fault> {
    (envelope
        .pointer_mut(&format!("/properties/{name}"))
        .and_then(Value::as_object_mut))
    .ok_or_else(|| Fault::new(ENVELOPE, format!("needs a property named `{name}`")))
}

fn referenced_names(schema: &mut Value) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    visit_references(schema, &mut |uri| {
        let pointer = uri.strip_prefix(LOCAL_DEFINITION);
        names.extend(
            pointer
                .and_then(|it| it.split('/').next())
                .map(str::to_owned),
        );
    });
    names
}

fn visit_references(json: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match json {
        Value::Object(members) => {
            for (name, value) in members {
                match value {
                    Value::String(uri) if name == "$ref" => visit(uri),
                    value => visit_references(value, visit),
                }
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| visit_references(item, visit)),
        _ => {}
    }
}
