//! Finds the file that a `$ref` or a `$schema` names. The links `1.0.0` and `latest` are worked
//! out and never read, so a repository need not have them.

use std::rc::Rc;

use semver::Version;

use super::format::stem_of;
use super::lineage::{CURRENT, parse_version, version_of};
use super::{Lineage, Repository, uri};
use crate::schema::inline::Document;
use crate::schema::{Fault, Standalone, Unresolved, tools};

const LATEST: &str = "latest";
const MAX_UNRELEASED_IN_A_CHAIN: usize = 20;

impl Repository {
    /// The schema that an event's `$schema` names, or `None` if the repository has none there.
    pub fn schema_at(&self, uri: &str) -> Result<Option<Standalone>, Unresolved> {
        let path = uri::path_of("", uri)?;
        Ok(match self.find(&path)? {
            Some(document) => Some(self.edition(&document)?.schema),
            None => (self.release_with_id(&path)?)
                .map(|(lineage, version)| self.released(&lineage, &version))
                .transpose()?,
        })
    }

    /// The released version that a path names.
    pub(super) fn release_at(&self, path: &str) -> Result<Option<(Lineage, Version)>, Fault> {
        let (title, name) = uri::split(stem_of(path));
        let found = self.lineage(title)?.and_then(|lineage| {
            let version = match name {
                LATEST => lineage.versions.last().cloned(),
                name => parse_version(name).filter(|it| lineage.versions.contains(it)),
            };
            Some((lineage, version?))
        });
        found.map_or_else(|| self.release_with_id(path), |it| Ok(Some(it)))
    }

    /// jsonschema-tools lets an `$id` leave out the first folders, and events then do too.
    fn release_with_id(&self, path: &str) -> Result<Option<(Lineage, Version)>, Fault> {
        let (short_title, name) = uri::split(path);
        let Some(version) = parse_version(name).filter(|_| self.settings.folder.is_some()) else {
            return Ok(None);
        };
        for lineage in self.folders(self.files.list()?).into_values() {
            if lineage.title.ends_with(short_title)
                && lineage.versions.contains(&version)
                && let Ok(Some(document)) = self.document(&lineage.file_of(&version))
                && document.json["$id"] == format!("/{path}")
            {
                return Ok(Some((lineage, version)));
            }
        }
        Ok(None)
    }

    /// The repositories make one tree, in which the first to have a path is believed.
    pub(super) fn resolve(&self, from: &Document, uri: &str) -> Result<Rc<Document>, Unresolved> {
        let path = uri::path_of(&from.name, uri)?;
        for repository in [self].into_iter().chain(&self.others) {
            if let Some(found) = repository.find(&path)? {
                return Ok(found);
            }
        }
        let remote = self.settings.remote_base().cloned();
        Err(remote.map_or(Unresolved::NoSuchFile, Unresolved::NotFetched))
    }

    fn find(&self, path: &str) -> Result<Option<Rc<Document>>, Fault> {
        let stem = stem_of(path);
        let (title, name) = uri::split(stem);
        if name != LATEST
            && let Some(document) = self.document_at(stem)?
        {
            return Ok(Some(document));
        }
        // A version that is about to be materialized is still only in the `current` file.
        let current = self.document_at(&uri::join(title, CURRENT))?;
        let upcoming = current.as_ref().and_then(|it| version_of(&it.json));
        if name == LATEST {
            let released = self.lineage(title)?.and_then(|mut it| it.versions.pop());
            return released.max(upcoming).map_or(Ok(None), |version| {
                self.find(&uri::join(title, &version.to_string()))
            });
        }
        match current.filter(|_| upcoming.is_some_and(|version| version.to_string() == name)) {
            Some(current) if self.follows_tools(&current.name) => {
                self.as_if_released(&current, stem).map(Some)
            }
            current => Ok(current),
        }
    }

    /// A `$ref` must give the same before and after its target is released, and jsonschema-tools
    /// releases more than the `current` file says.
    fn as_if_released(&self, current: &Document, stem: &str) -> Result<Rc<Document>, Fault> {
        let key = format!("{stem}#unreleased");
        if let Some(known) = self.documents.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let name = current.name.clone();
        if self.materializing.borrow().contains(&name) {
            return Err(Fault::new(
                name,
                "its `$ref`s loop back to it; break the loop",
            ));
        }
        if self.materializing.borrow().len() >= MAX_UNRELEASED_IN_A_CHAIN {
            let message = format!(
                "is past the limit of {MAX_UNRELEASED_IN_A_CHAIN} unreleased schemas that refer to each other; release some first"
            );
            return Err(Fault::new(name, message));
        }
        self.materializing.borrow_mut().push(name.clone());
        let json = self.materialized(current);
        self.materializing.borrow_mut().pop();
        let mut json = json?;
        if self.settings.should_generate_example {
            tools::add_example(&mut json).map_err(|problem| Fault::new(&name, problem))?;
        }
        let document = Rc::new(Document { name, json });
        self.documents
            .borrow_mut()
            .insert(key, Rc::clone(&document));
        Ok(document)
    }
}
