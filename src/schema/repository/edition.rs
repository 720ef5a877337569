//! Reads one version of a schema, by Axiom's rules or by those of jsonschema-tools.

use semver::Version;
use serde_json::Value;

use super::lineage::released_version;
use super::{Lineage, Repository, format, uri};
use crate::schema::inline::{Document, no_other_files};
use crate::schema::{Fault, Problem, Standalone, tools};

/// A released file, or what a `current` file would be released as.
pub struct Edition {
    pub schema: Standalone,
    /// The file's whole content, where the rules of jsonschema-tools hold.
    pub as_written: Option<Value>,
    /// The keywords that `as_written` has and `schema` lacks.
    pub ignored: Vec<Problem>,
}

impl Edition {
    fn strict(schema: Standalone) -> Self {
        Self {
            schema,
            as_written: None,
            ignored: Vec::new(),
        }
    }

    pub fn lenient(file: &str, as_written: Value) -> Result<Self, Fault> {
        let mut document = Document {
            name: file.to_owned(),
            json: as_written.clone(),
        };
        let ignored = tools::prune(&mut document.json);
        Ok(Self {
            schema: Standalone::of(&document, &no_other_files)?,
            as_written: Some(as_written),
            ignored,
        })
    }

    /// An included fragment brings its examples along, and they need not fit what was made of it.
    /// So in a file of jsonschema-tools only those at the top count.
    pub fn example_faults(&self) -> Vec<Fault> {
        match self.as_written {
            Some(_) => self.schema.top_example_faults(),
            None => self.schema.example_faults().collect(),
        }
    }
}

impl Repository {
    /// A released version, which may refer to no other file.
    pub fn released(&self, lineage: &Lineage, version: &Version) -> Result<Standalone, Fault> {
        Ok(self.released_edition(lineage, version)?.schema)
    }

    pub(super) fn released_edition(
        &self,
        lineage: &Lineage,
        version: &Version,
    ) -> Result<Edition, Fault> {
        let file = lineage.file_of(version);
        let document = self
            .read(&file)?
            .ok_or_else(|| Fault::new(&file, "the file is missing"))?;
        match self.follows_tools(&file) {
            true => Edition::lenient(&file, document.json),
            false => Standalone::of(&document, &no_other_files).map(Edition::strict),
        }
    }

    pub(super) fn edition(&self, document: &Document) -> Result<Edition, Fault> {
        let Document { name, json } = document;
        if !self.follows_tools(name) {
            Standalone::of(document, &|from, uri| self.resolve(from, uri)).map(Edition::strict)
        } else if released_version(uri::split(name).1).is_some() {
            Edition::lenient(name, json.clone())
        } else {
            Edition::lenient(name, self.materialized(document)?)
        }
    }

    /// jsonschema-tools needs no settings file, but then only works on YAML.
    pub(super) fn follows_tools(&self, file: &str) -> bool {
        self.settings.folder.is_some() || format::is_yaml(file)
    }

    pub(super) fn materialized(&self, current: &Document) -> Result<Value, Fault> {
        let bounds = self.settings.bounds();
        tools::materialize(current, &|from, uri| self.resolve(from, uri), bounds)
    }

    pub(super) fn comparable(&self, edition: &Edition) -> Result<Standalone, Fault> {
        tools::comparable(&edition.schema, self.settings.bounds())
    }
}
