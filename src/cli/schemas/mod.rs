//! `axiom schemas`: tools for any schema repository. None needs a running instance.

mod stored_custom;
mod validate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Subcommand;

use super::output::{count, plain, say};
use crate::app::desktop;
use crate::base::DataDir;
use crate::schema::{Bundle, Fault, Mode, Repository, SchemaDirs, changes};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write each current schema as its version, with its $refs inlined
    Materialize {
        /// The schema repository
        dir: PathBuf,
        #[command(flatten)]
        others: Others,
    },
    /// Check a repository's layout, schemas, examples and compatibility
    Check {
        /// The schema repository
        dir: PathBuf,
        /// Also fail if a released file has changed since this branch, tag or commit
        #[arg(long, value_name = "GIT_REF")]
        base: Option<String>,
        #[command(flatten)]
        others: Others,
    },
    /// Show the changes between two schema files, and the modes that they keep
    Diff {
        /// The earlier schema
        old: PathBuf,
        /// The later schema
        new: PathBuf,
        #[command(flatten)]
        others: Others,
    },
    /// Validate events, each against its own $schema
    Validate {
        /// JSON or JSON Lines; - reads standard input
        file: PathBuf,
        /// A repository with schemas besides Axiom's own; may be repeated
        #[arg(long, value_name = "DIR")]
        schema_dir: Vec<PathBuf>,
    },
    /// Print one JSON Schema for all the types, from which to generate bindings
    Bundle {
        /// A schema repository, whose types take the place of Axiom's own
        dir: Option<PathBuf>,
    },
}

#[derive(Debug, clap::Args)]
struct Others {
    /// A further repository in which $refs are looked up; may be repeated
    #[arg(long, value_name = "DIR")]
    schema_dir: Vec<PathBuf>,
}

impl Others {
    fn open(&self, dir: &Path) -> Result<Repository, Fault> {
        Repository::open(dir)?.referring_to(&self.schema_dir)
    }
}

/// `data_dir` is asked only for the schemas of stored custom events.
pub fn run(args: Args, data_dir: Option<DataDir>) -> Result<ExitCode> {
    let passed = match args.command {
        Command::Materialize { dir, others } => materialize(&others.open(&dir)?)?,
        Command::Check { dir, base, others } => check(&others.open(&dir)?, base.as_deref())?,
        Command::Diff { old, new, others } => {
            diff(&old, &new, &others.schema_dir).map(|()| true)?
        }
        Command::Validate { file, schema_dir } => validate::run(&file, &schema_dir, data_dir)?,
        Command::Bundle { dir } => bundle(dir)?,
    };
    Ok(if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn materialize(repository: &Repository) -> Result<bool> {
    match repository.materialize() {
        Ok(written) if written.is_empty() => say("Every current schema is already materialized.")?,
        Ok(written) => written
            .iter()
            .try_for_each(|file| say(format_args!("Wrote {}", repository.shown(file))))?,
        Err(faults) => {
            for fault in &faults {
                desktop::tell(plain(&diagnostic(repository, "error", fault)));
            }
            return Ok(false);
        }
    }
    Ok(true)
}

fn check(repository: &Repository, base: Option<&str>) -> Result<bool> {
    let report = repository.check(base);
    for (severity, faults) in [("warning", &report.warnings), ("error", &report.errors)] {
        faults
            .iter()
            .try_for_each(|fault| say(diagnostic(repository, severity, fault)))?;
    }
    let outcome = match (report.errors.len() as u64, report.warnings.len() as u64) {
        (0, 0) => "all in order".to_owned(),
        (errors, 0) => count(errors, "error"),
        (0, warnings) => count(warnings, "warning"),
        (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    };
    say(format_args!(
        "Checked {} of {}: {outcome}.",
        count(report.versions as u64, "version"),
        count(report.lineages as u64, "schema")
    ))?;
    Ok(report.errors.is_empty())
}

fn diff(old: &Path, new: &Path, schema_dirs: &[PathBuf]) -> Result<()> {
    let changes = changes(
        &Repository::loose_schema(old, schema_dirs)?,
        &Repository::loose_schema(new, schema_dirs)?,
    );
    for change in &changes {
        match &change.broken_modes()[..] {
            [] if change.is_warning => say(format_args!(
                "{change} (warning: old readers may not expect that)"
            ))?,
            [] => say(change)?,
            broken => say(format_args!("{change} (breaks {})", listed(broken)))?,
        }
    }
    if changes.is_empty() {
        say("No changes.")?;
    }
    let mut kept = Mode::kept_by(&changes);
    if kept.is_empty() {
        kept.push(Mode::None);
    }
    Ok(say(format_args!("Keeps: {}", listed(&kept)))?)
}

fn bundle(dir: Option<PathBuf>) -> Result<bool> {
    let bundle = match dir {
        None => Bundle::of_axiom()?,
        Some(dir) => {
            let (published, faults) = SchemaDirs::open(std::slice::from_ref(&dir)).all();
            for Fault { file, message } in &faults {
                desktop::tell(plain(&format!("{file}: error: {message}")));
            }
            if !faults.is_empty() {
                return Ok(false);
            }
            let bundle = Bundle::of_published(&published)?;
            ensure!(
                !bundle.is_empty(),
                "{} has no released version of an event's schema; run `axiom schemas materialize`",
                dir.display()
            );
            bundle
        }
    };
    format!("{:#}", bundle.to_json())
        .lines()
        .try_for_each(say)?;
    Ok(true)
}

fn diagnostic(repository: &Repository, severity: &str, fault: &Fault) -> String {
    let file = repository.shown(&fault.file);
    format!("{file}: {severity}: {}", fault.message)
}

fn listed(modes: &[Mode]) -> String {
    modes
        .iter()
        .map(Mode::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
