//! Releases each lineage's current schema as a file of its own.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::check::Report;
use super::edition::Edition;
use super::format::Format;
use super::lineage::Current;
use super::promises::{Likeness, Succession};
use super::settings::Exemptions;
use super::{Lineage, Repository, uri};
use crate::schema::{Fault, tools};

enum Content {
    Text(String),
    /// To a file in the same folder.
    Link(String),
}

/// A path within the repository, and what to put there.
type Output = (String, Content);

impl Repository {
    /// Gives the files that it wrote, links aside. If any schema has a fault, it writes none.
    pub fn materialize(&self) -> Result<Vec<String>, Vec<Fault>> {
        let exemptions = Exemptions::of(&self.settings).map_err(|fault| vec![fault])?;
        let mut report = Report::default();
        let mut outputs = Vec::new();
        for lineage in self.lineages().map_err(|fault| vec![fault])? {
            let release = self.release(&lineage, &exemptions, &mut report);
            outputs.extend(report.take(release).into_iter().flatten());
        }
        if !report.errors.is_empty() {
            return Err(report.errors);
        }
        let root = self.files.root().map_err(|fault| vec![fault])?;
        let mut written = Vec::new();
        for (file, content) in outputs {
            let path = root.join(&file);
            let outcome = match content {
                Content::Text(text) => create(&path, &text).map(|()| written.push(file.clone())),
                Content::Link(target) => link(&path, &target),
            };
            outcome.map_err(|error| vec![Fault::new(file, error)])?;
        }
        Ok(written)
    }

    /// What to write for a lineage. What could never be corrected once it is released goes into
    /// `report`.
    fn release(
        &self,
        lineage: &Lineage,
        exemptions: &Exemptions<'_>,
        report: &mut Report,
    ) -> Result<Vec<Output>, Fault> {
        let Some(current) = self.current(lineage)? else {
            return Ok(Vec::new());
        };
        let Current {
            version, edition, ..
        } = &current;
        if lineage.versions.contains(version) {
            let released = self.released_edition(lineage, version)?;
            return match self.likeness(lineage, &current, &released)? {
                Likeness::Same | Likeness::Reworded(_) => Ok(Vec::new()),
                Likeness::Different(fault) => Err(fault),
            };
        }
        report.check_unreleased(&current, exemptions);
        let Some(json) = edition.as_written.clone() else {
            let file = lineage.file_of(version);
            let text = Format::Json.write(&file, &edition.schema.json)?;
            return Ok(vec![(file, Content::Text(text))]);
        };
        // Once released, some of these breaks would only be warnings.
        if let Some(promise) = lineage.promise_of(version, self.descriptor(lineage)?.as_ref())
            && lineage.versions.contains(&promise.to)
        {
            let succession = Succession {
                old: &self.released_edition(lineage, &promise.to)?,
                new: edition,
                version,
                promise: &promise,
                is_released: false,
            };
            self.check_promise(&succession, exemptions, report)?;
        }
        let json = self.with_example(&edition.schema.file, json)?;
        self.outputs_as_tools(lineage, &current, json)
    }

    fn with_example(&self, file: &str, mut json: Value) -> Result<Value, Fault> {
        if !self.settings.should_generate_example || json["examples"].get(0).is_some() {
            return Ok(json);
        }
        tools::add_example(&mut json).map_err(|problem| Fault::new(file, problem))?;
        if !Edition::lenient(file, json.clone())?
            .example_faults()
            .is_empty()
        {
            let message = "`shouldGenerateExample` is set, but the example that would be made up is not valid; write an event under `examples`, at the top of the file";
            return Err(Fault::new(file, message));
        }
        Ok(json)
    }

    /// A file in each format, and the links to them.
    fn outputs_as_tools(
        &self,
        lineage: &Lineage,
        Current { version, .. }: &Current,
        mut json: Value,
    ) -> Result<Vec<Output>, Fault> {
        tools::sort_keys(&mut json);
        let settings = &self.settings;
        let is_latest = settings.should_symlink_latest && lineage.versions.last() < Some(version);
        let mut outputs = Vec::new();
        for (index, format) in settings.content_types.iter().enumerate() {
            let name = format!("{version}.{format}");
            let file = uri::join(&lineage.title, &name);
            let text = format.write(&file, &json)?;
            outputs.push((file, Content::Text(text)));
            let is_main = index == 0 && settings.should_symlink_extensionless;
            let links = [
                is_main.then(|| version.to_string()),
                is_latest.then(|| format!("latest.{format}")),
                (is_main && is_latest).then(|| "latest".to_owned()),
            ];
            outputs.extend(links.into_iter().flatten().map(|link| {
                (
                    uri::join(&lineage.title, &link),
                    Content::Link(name.clone()),
                )
            }));
        }
        Ok(outputs)
    }
}

/// Never replaces a file, and leaves no half of one.
fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let written = fs::File::create_new(path)?.write_all(text.as_bytes());
    written.or_else(|error| fs::remove_file(path).and(Err(error)))
}

/// Where links cannot be made, it writes the small text file that git would.
fn link(path: &Path, target: &str) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    symlink(target, path).or_else(|_| create(path, target))
}
