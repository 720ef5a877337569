//! Checks a whole repository, and reports every fault that it finds.

use std::collections::BTreeMap;

use semver::Version;

use super::descriptor::{Descriptor, Promise};
use super::edition::Edition;
use super::format::{self, Format};
use super::lineage::Current;
use super::promises::{Likeness, Succession};
use super::settings::{EXAMPLE_ID_TEST, EXAMPLES_TEST, Exemptions};
use super::{Lineage, Repository};
use crate::schema::{Fault, Mode, tools};

#[derive(Debug, Default)]
pub struct Report {
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    pub lineages: usize,
    pub versions: usize,
}

impl Repository {
    /// With `base`, a git reference, it also checks that no released file has changed since.
    pub fn check(&self, base: Option<&str>) -> Report {
        let mut report = Report::default();
        let Some(exemptions) = report.take(Exemptions::of(&self.settings)) else {
            return report;
        };
        for lineage in report.take(self.lineages()).unwrap_or_default() {
            report.lineages += 1;
            report.versions += lineage.versions.len();
            let mut check = LineageCheck {
                repository: self,
                exemptions: &exemptions,
                lineage: &lineage,
                released: BTreeMap::new(),
                report: &mut report,
            };
            check.run();
        }
        if let Some(changed) = base.and_then(|base| report.take(self.changed_since(base))) {
            report.errors.extend(changed);
        }
        report
    }
}

impl Report {
    pub(super) fn take<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.errors.push(fault)).ok()
    }

    /// The faults of a version's examples, and of the keywords that can still be corrected.
    pub(super) fn check_unreleased(&mut self, current: &Current, exemptions: &Exemptions<'_>) {
        let file = &current.edition.schema.file;
        let own = current.own_ignored.iter();
        self.errors.extend(own.map(|it| Fault::new(file, it)));
        self.check_examples(&current.edition, exemptions);
        let written = current.edition.as_written.as_ref();
        let Some(json) = written.filter(|it| !exemptions.skips(EXAMPLE_ID_TEST, it)) else {
            return;
        };
        for (example, number) in json["examples"].as_array().into_iter().flatten().zip(1..) {
            if let Some(uri) = example.get("$schema").filter(|it| **it != json["$id"]) {
                let message = format!(
                    "$: example {number} has the `$schema` {uri}, which is not the `$id`; write {{$ref: '#/$id'}} there"
                );
                self.errors.push(Fault::new(file, message));
            }
        }
    }

    fn check_examples(&mut self, edition: &Edition, exemptions: &Exemptions<'_>) {
        match exemptions.skips(EXAMPLES_TEST, &edition.schema.json) {
            true => self.warnings.extend(edition.example_faults()),
            false => self.errors.extend(edition.example_faults()),
        }
    }
}

struct LineageCheck<'a> {
    repository: &'a Repository,
    exemptions: &'a Exemptions<'a>,
    lineage: &'a Lineage,
    /// The released versions that could be read.
    released: BTreeMap<&'a Version, Edition>,
    report: &'a mut Report,
}

impl LineageCheck<'_> {
    fn run(&mut self) {
        self.check_layout();
        self.check_twins();
        self.read_versions();
        let current = self
            .report
            .take(self.repository.current(self.lineage))
            .flatten();
        let descriptor = self.report.take(self.repository.descriptor(self.lineage));
        if let Some(Some(descriptor)) = &descriptor {
            self.check_descriptor(descriptor, current.as_ref());
        }
        // With a descriptor that cannot be read, what each version promises is unknown.
        let promise_of = |version: &Version| {
            self.lineage
                .promise_of(version, descriptor.as_ref()?.as_ref())
        };
        for (version, new) in &self.released {
            if let Some(promise) = promise_of(version)
                && let Some(old) = self.released.get(&promise.to)
            {
                let succession = Succession {
                    old,
                    new,
                    version,
                    promise: &promise,
                    is_released: true,
                };
                let checked =
                    self.repository
                        .check_promise(&succession, self.exemptions, self.report);
                self.report.take(checked);
            }
        }
        if let Some(current) = current {
            self.check_current(&current, promise_of(&current.version));
        }
    }

    fn check_layout(&mut self) {
        for file in &self.lineage.strays {
            let Some(format) = Format::of(file) else {
                self.report
                    .errors
                    .push(Fault::new(file, format::AVRO_REFUSAL));
                continue;
            };
            let message = format!(
                "has no place in a lineage; name it current.{format}, descriptor.{format} or a version such as 1.0.0.{format}, or move it"
            );
            match self.repository.follows_tools(file) {
                true => self.report.warnings.push(Fault::new(file, message)),
                false => self.report.errors.push(Fault::new(file, message)),
            }
        }
    }

    /// Files that differ only in their extension must say the same.
    fn check_twins(&mut self) {
        let settings = &self.repository.settings;
        for files in self.lineage.files.values().filter(|it| it.len() > 1) {
            let Ok(Some(believed)) = self.repository.read(&files[0]) else {
                continue;
            };
            for twin in &files[1..] {
                let fault = match self.repository.read(twin) {
                    Ok(Some(it)) if !tools::are_equal(&it.json, &believed.json) => {
                        let message = format!(
                            "differs from {}, which is the one that is used; make them agree, or remove one",
                            believed.name
                        );
                        Fault::new(twin, message)
                    }
                    Ok(_) => continue,
                    Err(fault) => fault,
                };
                // jsonschema-tools leaves behind the files of a format that it no longer writes.
                let is_kept_up = settings.folder.is_none()
                    || Format::of(twin).is_some_and(|it| settings.content_types.contains(&it));
                match is_kept_up {
                    true => self.report.errors.push(fault),
                    false => self.report.warnings.push(fault),
                }
            }
        }
    }

    fn read_versions(&mut self) {
        for version in &self.lineage.versions {
            let read = self.repository.released_edition(self.lineage, version);
            let Some(edition) = self.report.take(read) else {
                continue;
            };
            let identity = self
                .repository
                .check_identity(self.lineage, &edition.schema, version);
            let warning = self.report.take(identity).flatten();
            self.report.warnings.extend(warning);
            self.report
                .warnings
                .extend(edition.ignored.iter().map(|problem| {
                    let (what, _remedy) = problem
                        .message
                        .rsplit_once("; ")
                        .unwrap_or((&problem.message, ""));
                    let message = format!("{}: {what}; validation ignores it", problem.place);
                    Fault::new(&edition.schema.file, message)
                }));
            self.report.check_examples(&edition, self.exemptions);
            self.released.insert(version, edition);
        }
    }

    fn check_descriptor(&mut self, descriptor: &Descriptor, current: Option<&Current>) {
        let file = self.lineage.descriptor_file();
        let existing: Vec<_> = self
            .lineage
            .versions
            .iter()
            .chain(current.map(|it| &it.version))
            .collect();
        let problems = descriptor.problems(&existing);
        self.report
            .errors
            .extend(problems.iter().map(|problem| Fault::new(&file, problem)));
        for version in self
            .lineage
            .versions
            .iter()
            .filter(|it| !descriptor.lists(it))
        {
            let message =
                format!("versions: {version} is not listed, so it has the default mode; add it");
            self.report.warnings.push(Fault::new(&file, message));
        }
    }

    /// An edit that is not released yet is judged now, before its file exists and is hard to change.
    fn check_current(&mut self, current: &Current, promise: Option<Promise>) {
        let Current {
            version, edition, ..
        } = current;
        let schema = &edition.schema;
        if let Some(newest) = self
            .lineage
            .versions
            .last()
            .filter(|newest| *newest > version)
        {
            let message =
                format!("is version {version}, but {newest} is newer; base the next edit on that");
            self.report.warnings.push(Fault::new(&schema.file, message));
        }
        let promise = if self.lineage.versions.contains(version) {
            let likeness = (self.released.get(version))
                .map(|released| self.repository.likeness(self.lineage, current, released));
            match likeness.and_then(|it| self.report.take(it)) {
                None | Some(Likeness::Same) => return,
                Some(Likeness::Reworded(fault)) => {
                    self.report.warnings.push(fault);
                    return self.report.check_examples(edition, self.exemptions);
                }
                Some(Likeness::Different(fault)) => self.report.errors.push(fault),
            }
            Some(Promise {
                mode: Mode::Full,
                to: version.clone(),
                is_stated: false,
            })
        } else {
            let message =
                format!("version {version} is not materialized; run `axiom schemas materialize`");
            self.report.errors.push(Fault::new(&schema.file, message));
            promise
        };
        self.report.check_unreleased(current, self.exemptions);
        if let Some(promise) = promise
            && let Some(old) = self.released.get(&promise.to)
        {
            let succession = Succession {
                old,
                new: edition,
                version,
                promise: &promise,
                is_released: false,
            };
            let checked = self
                .repository
                .check_promise(&succession, self.exemptions, self.report);
            self.report.take(checked);
        }
    }
}
