//! `descriptor.json`: who defines a lineage, and what each version promises.

use semver::Version;
use serde::Deserialize;

use super::{Lineage, Repository, uri};
use crate::schema::{Fault, Mode, json_file};

pub const DESCRIPTOR: &str = "descriptor.json";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Descriptor {
    name: String,
    defining_system: String,
    description: String,
    #[serde(rename = "scope")]
    _scope: Scope,
    documentation_url: Option<String>,
    versions: Vec<Listing>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Public,
    Internal,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Listing {
    version: Version,
    compatibility_mode: Option<Mode>,
    compatible_version: Option<Version>,
}

/// What a version owes an earlier one.
#[derive(Debug)]
pub struct Promise {
    pub mode: Mode,
    pub to: Version,
}

impl Repository {
    pub(super) fn descriptor(&self, lineage: &Lineage) -> Result<Option<Descriptor>, Fault> {
        let file = lineage.descriptor_file();
        let Some(text) = self.files.read(&file)? else {
            return Ok(None);
        };
        // Syntax first, so that it reads like any other file's.
        json_file::parse(&file, &text)?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
            .map(Some)
            .map_err(|error| {
                let message = match error.path().iter().next() {
                    Some(_) => error.to_string(),
                    None => error.inner().to_string(),
                };
                Fault::new(file, message)
            })
    }
}

impl Lineage {
    pub(super) fn descriptor_file(&self) -> String {
        uri::join(&self.title, DESCRIPTOR)
    }

    /// The first version has nothing to keep.
    pub(super) fn promise_of(
        &self,
        version: &Version,
        descriptor: Option<&Descriptor>,
    ) -> Option<Promise> {
        let previous = self.versions.iter().rfind(|it| *it < version)?;
        let listing = descriptor.and_then(|it| it.listing(version));
        let usual = if previous.major == version.major {
            Mode::Full
        } else {
            Mode::None
        };
        Some(Promise {
            mode: listing
                .and_then(|it| it.compatibility_mode)
                .unwrap_or(usual),
            to: listing
                .and_then(|it| it.compatible_version.as_ref())
                .unwrap_or(previous)
                .clone(),
        })
    }
}

impl Descriptor {
    pub(super) fn lists(&self, version: &Version) -> bool {
        self.listing(version).is_some()
    }

    fn listing(&self, version: &Version) -> Option<&Listing> {
        self.versions.iter().find(|it| it.version == *version)
    }

    /// What is wrong with it, given the versions that exist.
    pub(super) fn problems(&self, existing: &[&Version]) -> Vec<String> {
        let texts = [
            ("name", &self.name),
            ("definingSystem", &self.defining_system),
            ("description", &self.description),
        ];
        let blank = texts.into_iter().filter(|(_, text)| text.trim().is_empty());
        let mut problems: Vec<_> = blank
            .map(|(member, _)| format!("{member}: is blank; fill it in"))
            .collect();
        if let Some(address) = &self.documentation_url
            && let Err(error) = url::Url::parse(address)
        {
            problems.push(format!(
                "documentationUrl: {error}; write a whole address, such as https://example.com/docs"
            ));
        }
        for (index, listing) in self.versions.iter().enumerate() {
            let version = &listing.version;
            if !existing.contains(&version) {
                problems.push(format!("versions[{index}].version: there is no {version}.json; materialize it, or remove the entry"));
            }
            if self.versions[..index]
                .iter()
                .any(|earlier| earlier.version == *version)
            {
                problems.push(format!(
                    "versions[{index}].version: {version} is listed twice; remove one entry"
                ));
            }
            if let Some(earlier) = &listing.compatible_version
                && (earlier >= version || !existing.contains(&earlier))
            {
                problems.push(format!("versions[{index}].compatibleVersion: {earlier} is not a released version before {version}; name one that is"));
            }
        }
        problems
    }
}
