//! A lineage's descriptor: who defines it, and what each version promises. The names are jEAP's.

use semver::Version;
use serde::Deserialize;

use super::{Lineage, Repository, format};
use crate::base::topic;
use crate::schema::{Fault, Mode};

pub const DESCRIPTOR: &str = "descriptor";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Descriptor {
    #[serde(alias = "eventName", alias = "commandName")]
    name: String,
    #[serde(alias = "publishingSystem")]
    defining_system: String,
    description: String,
    #[serde(rename = "scope")]
    _scope: Scope,
    documentation_url: Option<String>,
    topic: Option<String>,
    #[serde(default)]
    topics: Vec<String>,
    /// For the versions that state none.
    compatibility_mode: Option<Mode>,
    #[serde(default)]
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
    /// The descriptor gives the mode.
    pub is_stated: bool,
}

impl Repository {
    pub(super) fn descriptor(&self, lineage: &Lineage) -> Result<Option<Descriptor>, Fault> {
        let file = lineage.descriptor_file();
        let Some(document) = self.document(&file)? else {
            return Ok(None);
        };
        let listings = document.json["versions"].as_array().into_iter().flatten();
        let mut schemas = listings.flat_map(|it| [&it["valueSchema"], &it["keySchema"]]);
        if let Some(avro) = schemas.find(|it| it.as_str().is_some_and(format::is_avro)) {
            return Err(Fault::new(file, format!("{avro} {}", format::AVRO_REFUSAL)));
        }
        format::typed(&file, document.json.clone()).map(Some)
    }
}

impl Lineage {
    pub(super) fn descriptor_file(&self) -> String {
        self.file_named(DESCRIPTOR)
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
        let stated = (listing.and_then(|it| it.compatibility_mode))
            .or(descriptor.and_then(|it| it.compatibility_mode));
        Some(Promise {
            mode: stated.unwrap_or(usual),
            is_stated: stated.is_some(),
            to: listing
                .and_then(|it| it.compatible_version.as_ref())
                .unwrap_or(previous)
                .clone(),
        })
    }
}

impl Descriptor {
    /// `topic` first, which is where events go unless they are sent elsewhere.
    pub(super) fn topics(&self) -> impl Iterator<Item = &String> {
        self.topic.iter().chain(&self.topics)
    }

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
        for name in self.topics().filter(|it| !topic::follows_rule(it)) {
            let rule = topic::RULE;
            problems.push(format!("topic: {name:?} is no name for a topic; {rule}"));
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
