//! The types of a repository, as Axiom stores and delivers their events.

use serde_json::json;

use super::Bundle;
use super::model::Model;
use super::words::Words;
use crate::schema::inline::no_other_files;
use crate::schema::{EventFiles, Fault, Published, Standalone};

impl Bundle {
    /// `published` has each type's versions oldest first. Fragments are no types.
    pub fn of_published(published: &[Published]) -> Result<Self, Fault> {
        let mut bundle = Self::default();
        for version in published.iter().filter(|it| !it.is_fragment()) {
            let Standalone { json, shape, .. } = &version.schema;
            let model = Model::read(shape, &Words::of(json));
            // Axiom's own repository describes whole events already.
            let own_type = version.title.strip_prefix("axiom/");
            match own_type.filter(|&it| json["properties"]["type"]["const"] == it) {
                Some(name) => bundle.add(name.to_owned().into(), model),
                None => {
                    let name = format!("custom.{}", version.title.replace('/', "."));
                    bundle.add(name.clone().into(), in_envelope(&name, model)?);
                }
            }
        }
        Ok(bundle)
    }
}

fn in_envelope(name: &str, data: Model) -> Result<Model, Fault> {
    let payload = json!({
        "x-version": "1.0.0",
        "description": data.description.as_deref().unwrap_or(name),
        "type": "object",
        "required": ["type", "data"],
        "properties": {"type": {"const": name}, "data": {}},
    });
    let files = EventFiles::embedded().with(&format!("payloads/{name}.json"), payload.to_string());
    let document = files.assembler()?.assemble(name)?.document;
    let shape = Standalone::of(&document, &no_other_files)?.shape;
    let mut event = Model::read(&shape, &Words::of(&document.json));
    if let Some(place) = event.member("payload").and_then(|it| it.member("data")) {
        *place = data;
    }
    Ok(event)
}
