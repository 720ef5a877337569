//! The versions of one schema, which share a folder.

use std::collections::BTreeMap;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use semver::Version;
use serde_json::Value;

use super::descriptor::DESCRIPTOR;
use super::edition::Edition;
use super::format::{self, Format, stem_of};
use super::settings::Exemptions;
use super::{Repository, builtin, uri};
use crate::schema::inline::Document;
use crate::schema::{Fault, Problem, Standalone, tools};

pub const CURRENT: &str = "current";

#[derive(Debug, Default)]
pub struct Lineage {
    /// The folder's path within the repository.
    pub(super) title: String,
    /// The released versions, oldest first.
    pub versions: Vec<Version>,
    /// By their names without extension. Of several, the first is believed.
    pub(super) files: BTreeMap<String, Vec<String>>,
    current: Option<Result<Rc<Document>, Fault>>,
    /// Files whose names mean nothing here, and Avro's.
    pub(super) strays: Vec<String>,
}

/// The schema that people edit, as it would be released.
pub struct Current {
    pub version: Version,
    pub edition: Edition,
    /// The ignored keywords that are in the file itself, and so can still be corrected.
    pub own_ignored: Vec<Problem>,
}

impl Repository {
    /// A lineage's released versions and descriptor; its `current` file is not read.
    pub fn lineage(&self, title: &str) -> Result<Option<Lineage>, Fault> {
        let mut folders = self.folders(self.files.list_in(title)?);
        Ok(folders.remove(title).filter(Lineage::exists))
    }

    /// All that the settings do not ignore.
    pub(super) fn lineages(&self) -> Result<Vec<Lineage>, Fault> {
        let files = self.files.list()?;
        let avro = files.iter().find(|it| format::is_avro(it)).cloned();
        let mut folders = self.folders(files);
        for (title, document) in builtin::currents(self.files.root()?)? {
            let lineage = lineage_at(&mut folders, &title);
            lineage.current = Some(document.map(Rc::new));
        }
        let mut lineages: Vec<_> = folders.into_values().filter(Lineage::exists).collect();
        if lineages.is_empty() {
            let message = "holds no schemas; write each as TITLE/current.json or TITLE/current.yaml, such as ci/build/finished/current.json";
            return Err(avro.map_or(Fault::new(".", message), |file| {
                Fault::new(file, format::AVRO_REFUSAL)
            }));
        }
        let exemptions = Exemptions::of(&self.settings)?;
        for lineage in &mut lineages {
            let title = &lineage.title;
            let is_ignored = |it: &Version| exemptions.ignores(&format!("/{title}/{it}"));
            lineage.versions.retain(|it| !is_ignored(it));
            if lineage.files.contains_key(CURRENT) && lineage.current.is_none() {
                lineage.current = self.document(&lineage.file_named(CURRENT)).transpose();
            }
            lineage.current.take_if(|current| {
                let version = current.as_ref().ok().and_then(|it| version_of(&it.json));
                version.is_some_and(|it| is_ignored(&it))
            });
        }
        Ok(lineages)
    }

    pub(super) fn folders(&self, mut files: Vec<String>) -> BTreeMap<String, Lineage> {
        files.sort_by_key(|file| {
            self.settings
                .formats()
                .position(|it| Some(it) == Format::of(file))
        });
        let mut folders = BTreeMap::new();
        for file in files {
            let (title, name) = uri::split(stem_of(&file));
            let lineage = lineage_at(&mut folders, title);
            if format::is_avro(&file) || !(has_meaning(name) || name == "latest") {
                lineage.strays.push(file);
            } else if has_meaning(name) {
                lineage.files.entry(name.to_owned()).or_default().push(file);
            }
        }
        for lineage in folders.values_mut() {
            lineage.versions = lineage
                .files
                .keys()
                .filter_map(|it| parse_version(it))
                .collect();
            lineage.versions.sort();
        }
        folders
    }

    pub(super) fn current(&self, lineage: &Lineage) -> Result<Option<Current>, Fault> {
        let Some(document) = lineage.current.clone().transpose()? else {
            return Ok(None);
        };
        let edition = self.edition(&document)?;
        let schema = &edition.schema;
        let version = version_of(&schema.json).ok_or_else(|| {
            let message = format!(
                "`$id` must end in a version of three numbers, such as \"/{}/1.0.0\"",
                lineage.title
            );
            Fault::new(&schema.file, message)
        })?;
        self.check_identity(lineage, schema, &version)?;
        let own_ignored = match edition.ignored.is_empty() {
            true => Vec::new(),
            false => tools::prune(&mut document.json.clone()),
        };
        Ok(Some(Current {
            version,
            edition,
            own_ignored,
        }))
    }

    /// `title` and `$id` must say where the file is. To jsonschema-tools the end of the path will
    /// do for an `$id`, which gives a warning.
    pub(super) fn check_identity(
        &self,
        Lineage { title, .. }: &Lineage,
        schema: &Standalone,
        version: &Version,
    ) -> Result<Option<Fault>, Fault> {
        let expected_id = format!("/{title}/{version}");
        let [given_title, given_id] = ["title", "$id"].map(|keyword| &schema.json[keyword]);
        let id = percent_decode_str(given_id.as_str().unwrap_or_default()).decode_utf8_lossy();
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
        } else if id == expected_id {
            return Ok(None);
        } else if self.follows_tools(&schema.file)
            && expected_id.ends_with(&*id)
            && version_of(&schema.json).as_ref() == Some(version)
        {
            let message = format!("`$id` is {given_id}, which is only the end of {expected_id:?}");
            return Ok(Some(Fault::new(&schema.file, message)));
        } else {
            format!(
                "`$id` is {} but must be {expected_id:?}; correct it",
                shown(given_id)
            )
        };
        Err(Fault::new(&schema.file, message))
    }
}

impl Lineage {
    pub(super) fn file_of(&self, version: &Version) -> String {
        self.file_named(&version.to_string())
    }

    /// The file that is believed, or the JSON file that there would be.
    pub(super) fn file_named(&self, name: &str) -> String {
        let found = self.files.get(name).and_then(|it| it.first()).cloned();
        found.unwrap_or_else(|| uri::join(&self.title, &format!("{name}.json")))
    }

    fn exists(&self) -> bool {
        let is_in_avro = |file: &String| has_meaning(uri::split(stem_of(file)).1);
        self.current.is_some() || !self.files.is_empty() || self.strays.iter().any(is_in_avro)
    }
}

fn has_meaning(name: &str) -> bool {
    matches!(name, CURRENT | DESCRIPTOR) || parse_version(name).is_some()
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
    Format::of(file_name).and(parse_version(stem_of(file_name)))
}

pub fn parse_version(text: &str) -> Option<Version> {
    Version::parse(text)
        .ok()
        .filter(|it| it.pre.is_empty() && it.build.is_empty())
}
