//! One JSON Schema for many event types, from which bindings are generated.
//!
//! It is a reader's schema. Where a type's own schemas say exactly what may be written, this one
//! says what a program may rely on: its objects are open, and it accepts every version of a type.

mod definitions;
mod model;
mod names;
mod published;
mod words;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Registry;
use crate::event::TypeName;
use definitions::Definitions;
use model::Model;
use words::Words;

const DESCRIPTION: &str = "An event as Axiom stores and delivers it. Its `type` says which one.";

#[derive(Default)]
pub struct Bundle {
    types: BTreeMap<TypeName, Model>,
}

impl Bundle {
    /// The latest version of each type, which in Axiom's own accepts the earlier ones' events.
    pub fn of(registry: &Registry) -> Self {
        let mut bundle = Self::default();
        for name in registry.names() {
            if let Some((shape, schema)) = registry.shape(&name).zip(registry.assemble(&name)) {
                bundle.add(name, Model::read(&shape, &Words::of(&schema)));
            }
        }
        bundle
    }

    /// Adds a version of a type, given as the model of the whole event. Where two versions word
    /// something differently, the one that was added later is heard.
    fn add(&mut self, name: TypeName, mut event: Model) {
        if let Some(earlier) = self.types.remove(&name) {
            event.widen(earlier);
        }
        self.types.insert(name, event);
    }

    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub fn to_json(&self) -> Value {
        let definitions = Definitions::of(&self.types);
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": names::UNION,
            "description": DESCRIPTION,
            "oneOf": Vec::from_iter(self.types.values().map(|it| definitions.reference(it))),
            "$defs": definitions.to_json(),
        })
    }
}
