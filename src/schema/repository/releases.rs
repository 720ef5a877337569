//! A lineage's versions with their differences, for the catalogue.

use semver::Version;

use super::{Lineage, Repository};
use crate::schema::{Change, Fault, Mode, changes};

#[derive(Debug)]
pub struct Release {
    pub version: Version,
    pub previous: Option<Version>,
    /// What it promises, unless it is the first.
    pub mode: Option<Mode>,
    /// Its differences from the previous version.
    pub changes: Vec<Change>,
}

impl Repository {
    /// Oldest first.
    pub fn releases(&self, lineage: &Lineage) -> Result<Vec<Release>, Fault> {
        let descriptor = self.descriptor(lineage)?;
        let mut releases = Vec::new();
        let mut before = None;
        for version in &lineage.versions {
            let schema = self.released(lineage, version)?;
            releases.push(Release {
                version: version.clone(),
                previous: releases.last().map(|it: &Release| it.version.clone()),
                mode: lineage
                    .promise_of(version, descriptor.as_ref())
                    .map(|it| it.mode),
                changes: before.map(|old| changes(&old, &schema)).unwrap_or_default(),
            });
            before = Some(schema);
        }
        Ok(releases)
    }
}
