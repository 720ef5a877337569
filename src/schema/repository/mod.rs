//! A schema repository: a folder, or the embedded one, with a lineage of versions at each title.

mod builtin;
mod check;
mod descriptor;
mod edition;
mod files;
mod format;
mod history;
mod lineage;
mod lookup;
mod materialize;
mod promises;
mod releases;
mod schema_dirs;
mod settings;
mod single_file;
mod stamp;
mod uri;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Fault;
use super::inline::Document;
use files::Files;
pub use lineage::Lineage;
pub use releases::Release;
pub use schema_dirs::{Published, SchemaDirs};
use settings::Settings;
pub use stamp::Stamp;

pub struct Repository {
    files: Files,
    /// The top of the schemas, by way of the path that the user gave.
    shown_root: PathBuf,
    settings: Settings,
    /// Where a `$ref` is looked up if this one lacks it.
    others: Vec<Repository>,
    /// Each file is parsed once, however many `$ref`s name it.
    documents: RefCell<HashMap<String, Rc<Document>>>,
    /// The `current` files that are being materialized, each for a `$ref` in the one before.
    materializing: RefCell<Vec<String>>,
}

impl Repository {
    /// `folder` holds the schemas, or the `.jsonschema-tools.yaml` that says where they are.
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let settings = Settings::find(Files::folder(folder)?.root()?)?;
        let shown_root = folder.join(&settings.schema_base_path);
        Ok(Self::of(Files::folder(&shown_root)?, shown_root, settings))
    }

    /// Every released version of Axiom's own types.
    pub fn embedded() -> Self {
        Self::of(Files::Embedded, PathBuf::new(), Settings::default())
    }

    fn of(files: Files, shown_root: PathBuf, settings: Settings) -> Self {
        Self {
            files,
            shown_root,
            settings,
            others: Vec::new(),
            documents: RefCell::default(),
            materializing: RefCell::default(),
        }
    }

    /// Lets `$ref`s name the schemas in `schema_dirs`, and in the folders among `schemaBaseUris`.
    pub fn referring_to(mut self, schema_dirs: &[PathBuf]) -> Result<Self, Fault> {
        let folders = schema_dirs
            .iter()
            .cloned()
            .chain(self.settings.base_folders());
        let others = folders.map(|it| Self::open(&it));
        self.others = others.collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// The path of one of its files, as the user would type it.
    pub fn shown(&self, file: &str) -> String {
        let path = self.shown_root.join(file);
        PathBuf::from_iter(path.components()).display().to_string()
    }

    /// The file with this path and any extension.
    fn document_at(&self, stem: &str) -> Result<Option<Rc<Document>>, Fault> {
        let mut formats = self.settings.formats();
        let found = formats.find_map(|it| self.document(&format!("{stem}.{it}")).transpose());
        found.transpose()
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
        let Some(mut text) = self.files.read(file)? else {
            return Ok(None);
        };
        let mut source = file.to_owned();
        if let Some(target) = link_in(file, &text)
            && let Some(linked) = self.files.read(&target)?
        {
            (source, text) = (target, linked);
        }
        Ok(Some(Document {
            name: file.to_owned(),
            json: format::parse(&source, &text)?,
        }))
    }
}

/// Where git cannot make links, it checks one out as a file that holds the target's path.
fn link_in(file: &str, text: &str) -> Option<String> {
    let target = text.trim();
    format::Format::of(target).filter(|_| !target.contains(char::is_whitespace))?;
    uri::path_of(file, target).ok()
}
