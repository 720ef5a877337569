//! The released versions of one event type, built in or custom.

use std::sync::Arc;

use semver::Version;
use serde_json::Value;

use super::{CustomSchema, Fault, Lineage, Mode, Registry, Release, Repository, changes};

pub enum TypeHistory<'a> {
    BuiltIn(Lineage),
    Custom(&'a Registry, Vec<Arc<CustomSchema>>),
}

impl<'a> TypeHistory<'a> {
    /// `None` if there is no such type.
    pub fn of(registry: &'a Registry, name: &str) -> Result<Option<Self>, Fault> {
        let custom = registry.custom_versions(name);
        if !custom.is_empty() {
            return Ok(Some(Self::Custom(registry, custom)));
        }
        let lineage = Repository::embedded().lineage(&format!("axiom/{name}"))?;
        Ok(lineage.map(Self::BuiltIn))
    }

    /// Oldest first.
    pub fn versions(&self) -> Vec<Version> {
        match self {
            Self::BuiltIn(lineage) => lineage.versions.clone(),
            Self::Custom(_, all) => all.iter().map(|it| it.version.clone()).collect(),
        }
    }

    /// The schema of a whole event. `None` if there is no such version.
    pub fn schema(&self, version: &str) -> Result<Option<Value>, Fault> {
        let versions = self.versions();
        let position = versions.iter().position(|it| it.to_string() == version);
        let schema = |at: usize| match self {
            Self::BuiltIn(lineage) => {
                (Repository::embedded().released(lineage, &versions[at])).map(|it| it.json)
            }
            Self::Custom(registry, all) => registry.assemble_custom(&all[at]),
        };
        position.map(schema).transpose()
    }

    /// Oldest first.
    pub fn releases(&self) -> Result<Vec<Release>, Fault> {
        match self {
            Self::BuiltIn(lineage) => Repository::embedded().releases(lineage),
            Self::Custom(_, all) => custom_releases(all),
        }
    }
}

/// Their descriptors may be gone, so each mode is the strongest that the version keeps.
fn custom_releases(versions: &[Arc<CustomSchema>]) -> Result<Vec<Release>, Fault> {
    let mut releases = Vec::<Release>::new();
    let mut before = None;
    for custom in versions {
        let schema = custom.data_schema()?;
        let changes = before.map(|old| changes(&old, &schema));
        let strongest = |it: &Vec<_>| Mode::kept_by(it).pop().unwrap_or(Mode::None);
        releases.push(Release {
            version: custom.version.clone(),
            previous: releases.last().map(|it| it.version.clone()),
            mode: changes.as_ref().map(strongest),
            changes: changes.unwrap_or_default(),
        });
        before = Some(schema);
    }
    Ok(releases)
}
