//! Releases each lineage's current schema as a file of its own.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use semver::Version;

use super::lineage::Current;
use super::{Lineage, Repository};
use crate::schema::Fault;

impl Repository {
    /// Gives the files that it wrote. If any schema has a fault, it writes none.
    pub fn materialize(&self) -> Result<Vec<String>, Vec<Fault>> {
        let mut faults = Vec::new();
        let mut unreleased = Vec::new();
        for lineage in self.lineages().map_err(|fault| vec![fault])? {
            match self.unreleased(&lineage) {
                Ok(current) => {
                    unreleased.extend(current.map(|it| (lineage.file_of(&it.version), it.schema)))
                }
                Err(fault) => faults.push(fault),
            }
        }
        // A released example could never be corrected.
        faults.extend(unreleased.iter().flat_map(|(_, it)| it.example_faults()));
        if !faults.is_empty() {
            return Err(faults);
        }
        let root = self.files.root().map_err(|fault| vec![fault])?;
        let written = unreleased.into_iter().map(|(file, schema)| {
            match create(&root.join(&file), &format!("{:#}\n", schema.json)) {
                Ok(()) => Ok(file),
                Err(error) => Err(vec![Fault::new(file, error)]),
            }
        });
        written.collect()
    }

    fn unreleased(&self, lineage: &Lineage) -> Result<Option<Current>, Fault> {
        match self.current(lineage)? {
            Some(current) if lineage.versions.contains(&current.version) => {
                if self.released(lineage, &current.version)?.json == current.schema.json {
                    Ok(None)
                } else {
                    Err(differs_from_release(lineage, &current))
                }
            }
            current => Ok(current),
        }
    }
}

pub fn differs_from_release(lineage: &Lineage, current: &Current) -> Fault {
    let newest = lineage.versions.last().unwrap_or(&current.version);
    let next = Version::new(newest.major, newest.minor.saturating_add(1), 0);
    let message = format!(
        "differs from {}, and a released version never changes; give it a new version, such as {next}, and materialize that",
        lineage.file_of(&current.version)
    );
    Fault::new(&current.schema.file, message)
}

/// Never replaces a file, and leaves no half of one.
fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let written = fs::File::create_new(path)?.write_all(text.as_bytes());
    written.or_else(|error| fs::remove_file(path).and(Err(error)))
}
