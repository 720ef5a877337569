//! The versions of one schema, which share a folder.

use std::collections::BTreeMap;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use semver::Version;
use serde_json::Value;

use super::descriptor::DESCRIPTOR;
use super::{Repository, builtin, uri};
use crate::schema::inline::Document;
use crate::schema::{Fault, Standalone};

pub const CURRENT: &str = "current.json";

#[derive(Debug, Default)]
pub struct Lineage {
    /// The folder's path within the repository.
    pub(super) title: String,
    /// The released versions, oldest first.
    pub versions: Vec<Version>,
    has_descriptor: bool,
    current: Option<Result<Rc<Document>, Fault>>,
    /// JSON files whose names mean nothing here.
    pub(super) strays: Vec<String>,
}

/// The schema that people edit, as it would be released.
pub struct Current {
    pub version: Version,
    pub schema: Standalone,
}

impl Repository {
    /// A lineage's released versions and descriptor; its `current.json` is not read.
    pub fn lineage(&self, title: &str) -> Result<Option<Lineage>, Fault> {
        Ok(self.folders(false)?.remove(title).filter(Lineage::exists))
    }

    pub(super) fn lineages(&self) -> Result<Vec<Lineage>, Fault> {
        let mut folders = self.folders(true)?;
        for (title, document) in builtin::currents(self.files.root()?)? {
            let lineage = lineage_at(&mut folders, &title);
            lineage.current = Some(document.map(Rc::new));
        }
        let lineages: Vec<_> = folders.into_values().filter(Lineage::exists).collect();
        if lineages.is_empty() {
            return Err(Fault::new(
                ".",
                "holds no schemas; write each as TITLE/current.json, such as ci/build/finished/current.json",
            ));
        }
        Ok(lineages)
    }

    fn folders(&self, read_current: bool) -> Result<BTreeMap<String, Lineage>, Fault> {
        let mut folders = BTreeMap::new();
        for file in self.files.list()? {
            let (title, name) = file.rsplit_once('/').unwrap_or(("", &file));
            let lineage = lineage_at(&mut folders, title);
            match (name, released_version(name)) {
                (_, Some(version)) => lineage.versions.push(version),
                (CURRENT, _) if read_current => lineage.current = self.document(&file).transpose(),
                (DESCRIPTOR, _) => lineage.has_descriptor = true,
                (CURRENT | "latest.json", _) => {}
                _ => lineage.strays.push(file.clone()),
            }
        }
        folders
            .values_mut()
            .for_each(|lineage| lineage.versions.sort());
        Ok(folders)
    }

    pub(super) fn current(&self, lineage: &Lineage) -> Result<Option<Current>, Fault> {
        let Some(document) = lineage.current.clone().transpose()? else {
            return Ok(None);
        };
        let schema = self.standalone(&document)?;
        let version = version_of(&schema.json).ok_or_else(|| {
            let message = format!(
                "`$id` must end in a version of three numbers, such as \"/{}/1.0.0\"",
                lineage.title
            );
            Fault::new(&schema.file, message)
        })?;
        lineage.check_identity(&schema, &version)?;
        Ok(Some(Current { version, schema }))
    }
}

impl Lineage {
    pub(super) fn file_of(&self, version: &Version) -> String {
        uri::join(&self.title, &format!("{version}.json"))
    }

    fn exists(&self) -> bool {
        self.current.is_some() || self.has_descriptor || !self.versions.is_empty()
    }

    /// `title` and `$id` must say where the file is.
    pub(super) fn check_identity(
        &self,
        schema: &Standalone,
        version: &Version,
    ) -> Result<(), Fault> {
        let Self { title, .. } = self;
        let expected_id = format!("/{title}/{version}");
        let [given_title, given_id] = ["title", "$id"].map(|keyword| &schema.json[keyword]);
        let shown = |given: &Value| {
            if given.is_null() {
                "missing".to_owned()
            } else {
                given.to_string()
            }
        };
        let message = if title.is_empty() {
            "a schema belongs in the folder that its `title` names; move it there, or give the repository's top folder".to_owned()
        } else if given_title != title {
            format!(
                "`title` is {} but must be the folder's path, {title:?}; correct it, or move the folder",
                shown(given_title)
            )
        } else if percent_decode_str(given_id.as_str().unwrap_or_default()).decode_utf8_lossy()
            != expected_id
        {
            format!(
                "`$id` is {} but must be {expected_id:?}; correct it",
                shown(given_id)
            )
        } else {
            return Ok(());
        };
        Err(Fault::new(&schema.file, message))
    }
}

fn lineage_at<'a>(folders: &'a mut BTreeMap<String, Lineage>, title: &str) -> &'a mut Lineage {
    folders.entry(title.to_owned()).or_insert_with(|| Lineage {
        title: title.to_owned(),
        ..Lineage::default()
    })
}

/// The version at the end of a schema's `$id`.
pub fn version_of(schema: &Value) -> Option<Version> {
    parse_version(schema["$id"].as_str()?.rsplit('/').next()?)
}

/// The version of a file named like `1.0.0.json`.
pub fn released_version(file_name: &str) -> Option<Version> {
    parse_version(file_name.strip_suffix(".json")?)
}

fn parse_version(text: &str) -> Option<Version> {
    Version::parse(text)
        .ok()
        .filter(|it| it.pre.is_empty() && it.build.is_empty())
}
