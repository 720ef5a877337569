//! `axiom schemas`: tools for any schema repository. None needs a running instance.

mod event_file;
mod validate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use super::output::{count, plain, say};
use crate::app::desktop;
use crate::schema::{Fault, Mode, Repository, changes};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write each current.json as its version, with its $refs inlined
    Materialize {
        /// The schema repository
        dir: PathBuf,
    },
    /// Check a repository's layout, schemas, examples and compatibility
    Check {
        /// The schema repository
        dir: PathBuf,
        /// Also fail if a released file has changed since this branch, tag or commit
        #[arg(long, value_name = "GIT_REF")]
        base: Option<String>,
    },
    /// Show the changes between two schema files, and the modes that they keep
    Diff {
        /// The earlier schema
        old: PathBuf,
        /// The later schema
        new: PathBuf,
    },
    /// Validate events, each against its own $schema
    Validate {
        /// JSON or JSON Lines; - reads standard input
        file: PathBuf,
        /// A repository with schemas besides Axiom's own
        #[arg(long, value_name = "DIR")]
        schema_dir: Option<PathBuf>,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    let passed = match args.command {
        Command::Materialize { dir } => materialize(&dir)?,
        Command::Check { dir, base } => check(&dir, base.as_deref())?,
        Command::Diff { old, new } => diff(&old, &new).map(|()| true)?,
        Command::Validate { file, schema_dir } => validate::run(&file, schema_dir.as_deref())?,
    };
    Ok(if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn materialize(dir: &Path) -> Result<bool> {
    match Repository::open(dir)?.materialize() {
        Ok(written) if written.is_empty() => say("Every current schema is already materialized.")?,
        Ok(written) => written
            .iter()
            .try_for_each(|file| say(format_args!("Wrote {}", shown(dir, file))))?,
        Err(faults) => {
            for fault in &faults {
                desktop::tell(plain(&diagnostic(dir, "error", fault)));
            }
            return Ok(false);
        }
    }
    Ok(true)
}

fn check(dir: &Path, base: Option<&str>) -> Result<bool> {
    let report = Repository::open(dir)?.check(base);
    for (severity, faults) in [("warning", &report.warnings), ("error", &report.errors)] {
        faults
            .iter()
            .try_for_each(|fault| say(diagnostic(dir, severity, fault)))?;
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

fn diff(old: &Path, new: &Path) -> Result<()> {
    let changes = changes(
        &Repository::loose_schema(old)?,
        &Repository::loose_schema(new)?,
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

fn diagnostic(dir: &Path, severity: &str, fault: &Fault) -> String {
    format!("{}: {severity}: {}", shown(dir, &fault.file), fault.message)
}

/// A file's path as the user would type it.
fn shown(dir: &Path, file: &str) -> String {
    dir.join(file)
        .components()
        .collect::<PathBuf>()
        .display()
        .to_string()
}

fn listed(modes: &[Mode]) -> String {
    modes
        .iter()
        .map(Mode::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
