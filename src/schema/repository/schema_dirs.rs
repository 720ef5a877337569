//! The released versions in several repositories, for those who validate events against them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use semver::Version;

use super::{Lineage, Repository, uri};
use crate::schema::{Fault, Standalone, Unresolved};

/// Holds only the folders' paths. Each call reads the disk anew, so a version that is added later
/// is found, and a folder that is missing now may come back.
#[derive(Debug, Clone, Default)]
pub struct SchemaDirs(pub(super) Vec<PathBuf>);

/// A released version of a schema.
#[derive(Debug)]
pub struct Published {
    pub title: String,
    pub version: Version,
    /// Self-contained, and without the keywords that validation ignores.
    pub schema: Standalone,
    /// The descriptor's `topic`, or the first of its `topics`.
    pub topic: Option<String>,
}

impl SchemaDirs {
    pub fn open(folders: &[PathBuf]) -> Self {
        Self(folders.to_vec())
    }

    /// The version that an event's `$schema` names, from the first folder that has it. The URI is
    /// `/{title}/{version}`, perhaps with a file's extension, or with `latest` for the version.
    /// A folder that cannot be read is an error only if no other has the version.
    pub fn released(&self, uri: &str) -> Result<Option<Published>, Unresolved> {
        let path = uri::path_of("", uri)?;
        let mut unreadable = None;
        for folder in &self.0 {
            let repository = match Repository::open(folder) {
                Ok(repository) => repository,
                Err(fault) => {
                    unreadable.get_or_insert(fault);
                    continue;
                }
            };
            if let Some((lineage, version)) = repository.release_at(&path)? {
                return Ok(Some(repository.published(&lineage, &version)?));
            }
        }
        unreadable.map_or(Ok(None), |fault| Err(fault.into()))
    }

    /// Every released version, fragments included, by folder, title and version; and what could
    /// not be read, with each file's whole path.
    pub fn all(&self) -> (Vec<Published>, Vec<Fault>) {
        let (mut all, mut faults, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for folder in &self.0 {
            let repository = match Repository::open(folder) {
                Ok(repository) => repository,
                Err(fault) => {
                    faults.push(fault);
                    continue;
                }
            };
            let mut note = |fault: Fault| {
                faults.push(Fault::new(repository.shown(&fault.file), fault.message));
            };
            for lineage in repository.lineages().map_err(&mut note).unwrap_or_default() {
                for version in &lineage.versions {
                    if seen.insert((lineage.title.clone(), version.clone())) {
                        let published = repository.published(&lineage, version);
                        all.extend(published.map_err(&mut note));
                    }
                }
            }
        }
        (all, faults)
    }
}

impl Published {
    /// Whether it is a part for other schemas to include, and no type of event.
    pub fn is_fragment(&self) -> bool {
        self.title.split('/').any(|step| step == "fragment")
    }
}

impl Repository {
    fn published(&self, lineage: &Lineage, version: &Version) -> Result<Published, Fault> {
        let schema = self.released(lineage, version)?;
        self.check_identity(lineage, &schema, version)?;
        let descriptor = self.descriptor(lineage)?;
        Ok(Published {
            title: lineage.title.clone(),
            version: version.clone(),
            schema,
            topic: descriptor.and_then(|it| it.topics().next().cloned()),
        })
    }
}
