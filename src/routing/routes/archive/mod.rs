//! Appends each event to a file of JSON Lines.

mod drive;
mod lines;

use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{
    Action, Failure, FailureKind, InvalidField, Report, RouteContext, RouteRequest, RouteRun,
};
use crate::base::DataDir;

pub(super) use drive::KnownArchives;
use drive::Unplugged;
use lines::Mend;

/// How often an unplugged drive is looked for.
const DRIVE_WAIT: Duration = Duration::from_secs(5);

/// Appends `{deliveryId, event}` to a file as one line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ArchiveRoute {
    /// A relative path is under `archives` in the data folder; `~/` is the home folder.
    pub path: String,
}

#[derive(Debug, thiserror::Error)]
enum AppendError {
    #[error("it is one of Axiom's own files; choose another path")]
    OwnFile,
    #[error(transparent)]
    Unplugged(#[from] Unplugged),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Action for ArchiveRoute {
    fn check(&self, _enabled: bool) -> Result<(), InvalidField> {
        let path = Path::new(&self.path);
        let names_a_file = !self.path.trim().is_empty()
            && !self.path.contains('\0')
            && !self.path.ends_with(std::path::is_separator)
            && path.file_name().is_some();
        InvalidField::unless(
            names_a_file,
            "path",
            "names no file; write one like events.jsonl",
        )?;
        InvalidField::unless(
            path.is_absolute() || !path.components().any(|it| it == Component::ParentDir),
            "path",
            "leaves the archives folder; write the whole path instead of ..",
        )
    }

    fn warnings(&self, context: &RouteContext) -> Vec<InvalidField> {
        let is_scheme = |it: &str| {
            let is_allowed = |it: char| it.is_ascii_alphanumeric() || "+.-".contains(it);
            // One letter is a drive on Windows.
            it.len() > 1 && it.chars().all(is_allowed)
        };
        match self.path.trim_start().split_once("://") {
            Some((scheme, _)) if is_scheme(scheme) => {
                let problem = format!(
                    "begins with {scheme}://, but an archive is a file on this computer; it is written to {}",
                    self.resolve(&context.data_dir).display()
                );
                vec![InvalidField::new("path", problem)]
            }
            _ => Vec::new(),
        }
    }

    fn receiver(&self, context: &RouteContext) -> Option<String> {
        Some(self.resolve(&context.data_dir).display().to_string())
    }

    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report {
        let path = self.resolve(&context.data_dir);
        let target = path.display().to_string();
        // The event is JSON on one line already.
        let (id, event) = (Value::from(run.id), run.event);
        let line = format!("{{\"deliveryId\":{id},\"event\":{event}}}\n");
        let failure = append(&path, &line, run, context).err().map(|error| {
            let message = format!("Cannot append to {target}: {error}");
            match error {
                AppendError::Unplugged(_) => {
                    Failure::new(FailureKind::Unavailable { wait: DRIVE_WAIT }, message)
                }
                AppendError::OwnFile | AppendError::Io(_) => Failure::passing(message),
            }
        });
        Report {
            failure,
            sent: Some(RouteRequest {
                target,
                body: line,
                ..RouteRequest::default()
            }),
            answer: None,
        }
    }
}

impl ArchiveRoute {
    fn resolve(&self, data_dir: &DataDir) -> PathBuf {
        match (
            Path::new(&self.path).strip_prefix("~"),
            std::env::home_dir(),
        ) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => data_dir.archives_dir().join(&self.path),
        }
    }
}

fn append(
    path: &Path,
    line: &str,
    run: &RouteRun<'_>,
    context: &RouteContext,
) -> Result<(), AppendError> {
    let (data_dir, known) = (&context.data_dir, &context.archives);
    if is_own_file(path, data_dir) {
        return Err(AppendError::OwnFile);
    }
    // What is in the data folder is on its drive.
    if !(path.starts_with(data_dir.path()) && data_dir.path().exists()) {
        known.check_drive(path, || {
            run.line.is_some_and(|it| it.has_delivered_before())
        })?;
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mend = match known.contains(path) {
        true => Mend::LastLine,
        false => Mend::AllLines,
    };
    lines::append(path, line.as_bytes(), mend)?;
    known.note_written(path);
    Ok(())
}

/// A line added to one of these would ruin it.
fn is_own_file(path: &Path, data_dir: &DataDir) -> bool {
    real_path(path).is_some_and(|path| {
        data_dir.owns(&path)
            || real_path(&data_dir.backups_dir()).is_some_and(|it| path.starts_with(it))
    })
}

/// Without links, also for a file that is not there yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder)
}
