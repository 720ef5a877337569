//! Axiom's own repository has no `current.json` files: `schemas/events/`, beside it, takes their place.

use std::path::Path;

use super::files::Files;
use crate::schema::inline::Document;
use crate::schema::{EventFiles, Fault};

const SOURCES: &str = "../events";

/// A lineage's title and its current schema.
type Titled = (String, Result<Document, Fault>);

/// The assembled schemas, if `root` is a folder named `released` with the event files beside it.
pub fn currents(root: &Path) -> Result<Vec<Titled>, Fault> {
    let sources = root.with_file_name("events");
    if !root.ends_with("released") || !sources.join("payloads").is_dir() {
        return Ok(Vec::new());
    }
    let files = read(&sources).map_err(from_sources)?;
    let assembler = files.assembler().map_err(from_sources)?;
    let assemble = |event_type: &str| {
        let document = assembler
            .assemble(event_type)
            .map_err(from_sources)?
            .with_example();
        Ok(Document {
            name: format!("{SOURCES}/{}", document.name),
            ..document
        })
    };
    Ok(files
        .types()
        .map(|name| (format!("axiom/{name}"), assemble(name)))
        .collect())
}

fn read(sources: &Path) -> Result<EventFiles, Fault> {
    let folder = Files::folder(sources)?;
    folder
        .list()?
        .iter()
        .try_fold(EventFiles::default(), |files, name| {
            Ok(files.with(name, folder.read(name)?.unwrap_or_default()))
        })
}

fn from_sources(fault: Fault) -> Fault {
    Fault::new(format!("{SOURCES}/{}", fault.file), fault.message)
}
