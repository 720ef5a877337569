//! Checks a whole repository, and reports every fault that it finds.

use std::collections::BTreeMap;

use semver::Version;

use super::descriptor::{Descriptor, Promise};
use super::lineage::Current;
use super::materialize::differs_from_release;
use super::{Lineage, Repository};
use crate::schema::{Fault, Mode, Standalone, changes};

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
        for lineage in report.take(self.lineages()).unwrap_or_default() {
            report.lineages += 1;
            report.versions += lineage.versions.len();
            let mut check = LineageCheck {
                repository: self,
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
    fn take<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.errors.push(fault)).ok()
    }

    fn check_promise(
        &mut self,
        old: &Standalone,
        new: &Standalone,
        promise: &Promise,
        version: &Version,
    ) {
        let Promise { mode, to } = promise;
        let way_out = if version.major == to.major {
            format!("start {}.0.0", version.major.saturating_add(1))
        } else {
            "promise less in descriptor.json".to_owned()
        };
        for change in changes(old, new) {
            if change.breaks(*mode) {
                let message = format!(
                    "{change}; this breaks {mode} compatibility with {to}; {}, or {way_out}",
                    change.remedy
                );
                self.errors.push(Fault::new(&new.file, message));
            } else if change.is_warning && *mode != Mode::None {
                let message = format!("{change}; readers of {to} may not expect that");
                self.warnings.push(Fault::new(&new.file, message));
            }
        }
    }
}

struct LineageCheck<'a> {
    repository: &'a Repository,
    lineage: &'a Lineage,
    /// The released versions that could be read.
    released: BTreeMap<&'a Version, Standalone>,
    report: &'a mut Report,
}

impl LineageCheck<'_> {
    fn run(&mut self) {
        self.check_layout();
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
        for (version, schema) in &self.released {
            if let Some(promise) = promise_of(version)
                && let Some(old) = self.released.get(&promise.to)
            {
                self.report.check_promise(old, schema, &promise, version);
            }
        }
        if let Some(current) = current {
            self.check_current(&current, promise_of(&current.version));
        }
    }

    fn check_layout(&mut self) {
        let message = "has no place in a lineage; name it current.json, descriptor.json or a version such as 1.0.0.json, or move it";
        self.report.errors.extend(
            self.lineage
                .strays
                .iter()
                .map(|file| Fault::new(file, message)),
        );
    }

    fn read_versions(&mut self) {
        for version in &self.lineage.versions {
            if let Some(schema) = self
                .report
                .take(self.repository.released(self.lineage, version))
            {
                self.report
                    .take(self.lineage.check_identity(&schema, version));
                self.report.errors.extend(schema.example_faults());
                self.released.insert(version, schema);
            }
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
        let Current { version, schema } = current;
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
            if self
                .released
                .get(version)
                .is_none_or(|released| released.json == schema.json)
            {
                return;
            }
            self.report
                .errors
                .push(differs_from_release(self.lineage, current));
            Some(Promise {
                mode: Mode::Full,
                to: version.clone(),
            })
        } else {
            let message =
                format!("version {version} is not materialized; run `axiom schemas materialize`");
            self.report.errors.push(Fault::new(&schema.file, message));
            promise
        };
        self.report.errors.extend(schema.example_faults());
        if let Some(promise) = promise
            && let Some(old) = self.released.get(&promise.to)
        {
            self.report.check_promise(old, schema, &promise, version);
        }
    }
}
