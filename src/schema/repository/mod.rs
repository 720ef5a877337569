//! A schema repository: a folder, or the embedded one, with a lineage of versions at each title.

mod builtin;
mod check;
mod descriptor;
mod files;
mod history;
mod lineage;
mod materialize;
mod releases;
mod single_file;
mod uri;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use semver::Version;

use super::inline::{Document, no_other_files};
use super::{Fault, Standalone, Unresolved, json_file};
use files::Files;
use lineage::CURRENT;
pub use lineage::Lineage;
pub use releases::Release;

pub struct Repository {
    files: Files,
    /// Each file is parsed once, however many `$ref`s name it.
    documents: RefCell<HashMap<String, Rc<Document>>>,
}

impl Repository {
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        Ok(Self::of(Files::folder(folder)?))
    }

    /// Every released version of Axiom's own types.
    pub fn embedded() -> Self {
        Self::of(Files::Embedded)
    }

    fn of(files: Files) -> Self {
        Self {
            files,
            documents: RefCell::default(),
        }
    }

    /// The schema that an event's `$schema` names, or `None` if the repository has none there.
    pub fn schema_at(&self, uri: &str) -> Result<Option<Standalone>, Unresolved> {
        let document = self.find(&uri::path_of("", uri)?)?;
        Ok(document.map(|it| self.standalone(&it)).transpose()?)
    }

    /// A released version, which may refer to no other file.
    pub fn released(&self, lineage: &Lineage, version: &Version) -> Result<Standalone, Fault> {
        let file = lineage.file_of(version);
        let document = self
            .read(&file)?
            .ok_or_else(|| Fault::new(&file, "the file is missing"))?;
        Standalone::of(&document, &no_other_files)
    }

    fn standalone(&self, document: &Document) -> Result<Standalone, Fault> {
        Standalone::of(document, &|from, uri| {
            let found = self.find(&uri::path_of(&from.name, uri)?)?;
            found.ok_or(Unresolved::NoSuchFile)
        })
    }

    /// Follows the links that a repository need not have: `1.0.0` and `latest`.
    fn find(&self, path: &str) -> Result<Option<Rc<Document>>, Fault> {
        let stem = path.strip_suffix(".json").unwrap_or(path);
        let (title, name) = stem.rsplit_once('/').unwrap_or(("", stem));
        if name != "latest"
            && let Some(document) = self.document(&format!("{stem}.json"))?
        {
            return Ok(Some(document));
        }
        // A version that is about to be materialized is still only in `current.json`.
        let current = self.document(&uri::join(title, CURRENT))?;
        let upcoming = current
            .as_ref()
            .and_then(|it| lineage::version_of(&it.json));
        if name == "latest" {
            let newest = self
                .lineage(title)?
                .and_then(|mut it| it.versions.pop())
                .max(upcoming);
            return newest.map_or(Ok(None), |version| {
                self.find(&uri::join(title, &version.to_string()))
            });
        }
        Ok(current.filter(|_| upcoming.is_some_and(|version| version.to_string() == name)))
    }

    fn document(&self, file: &str) -> Result<Option<Rc<Document>>, Fault> {
        if let Some(known) = self.documents.borrow().get(file) {
            return Ok(Some(Rc::clone(known)));
        }
        let document = self.read(file)?.map(Rc::new);
        self.documents
            .borrow_mut()
            .extend(document.clone().map(|it| (file.to_owned(), it)));
        Ok(document)
    }

    fn read(&self, file: &str) -> Result<Option<Document>, Fault> {
        let parse = |text: String| {
            Ok(Document {
                name: file.to_owned(),
                json: json_file::parse(file, &text)?,
            })
        };
        self.files.read(file)?.map(parse).transpose()
    }
}
