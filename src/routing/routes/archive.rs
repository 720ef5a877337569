//! Appends each event to a file of JSON Lines.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Action, Failure, InvalidField, Report, RouteContext, RouteRequest, RouteRun};
use crate::base::DataDir;

/// Appends `{deliveryId, event}` to a file as one line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ArchiveRoute {
    /// A relative path is under `archives` in the data folder; `~/` is the home folder.
    pub path: String,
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

    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report {
        let path = self.resolve(&context.data_dir);
        // A delivery id needs no escaping, and the event is JSON on one line already.
        let (id, event) = (run.id, run.event);
        let line = format!("{{\"deliveryId\":\"{id}\",\"event\":{event}}}\n");
        let appended =
            refuse_own_file(&path, &context.data_dir).and_then(|()| append(&path, line.as_bytes()));
        let target = path.display().to_string();
        Report {
            failure: (appended.err())
                .map(|error| Failure::passing(format!("Cannot append to {target}: {error}"))),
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
    pub(super) const MEMBERS: &[&str] = &["path"];

    fn resolve(&self, data_dir: &DataDir) -> PathBuf {
        match (
            Path::new(&self.path).strip_prefix("~"),
            std::env::home_dir(),
        ) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => data_dir.path().join("archives").join(&self.path),
        }
    }
}

/// A line added to one of these would ruin it.
fn refuse_own_file(path: &Path, data_dir: &DataDir) -> io::Result<()> {
    let Some(path) = real_path(path) else {
        return Ok(());
    };
    let own = [
        data_dir.store_path(),
        data_dir.secrets_path(),
        data_dir.instance_path(),
        data_dir.backups_dir(),
    ];
    let mut own = own.iter().filter_map(|it| real_path(it));
    if own.any(|it| path.starts_with(it)) {
        return Err(io::Error::other(
            "it is one of Axiom's own files; choose another path",
        ));
    }
    Ok(())
}

/// Without links, also for a file that is not there yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder)
}

fn append(path: &Path, line: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut options = File::options();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }

    // Subscriptions may share a file, and one must not take the other's half-written line
    // for a torn one.
    let turn = turn_for(path);
    let writing = turn.lock();
    let is_new = file.metadata()?.len() == 0;
    if !is_new && !ends_with_line_break(&mut file)? {
        file.write_all(b"\n")?;
    }
    file.write_all(line)?;
    drop(writing);

    file.sync_data()?;
    if is_new && cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// A lock for each file, so that a stalled network drive holds up no other archive.
fn turn_for(path: &Path) -> Arc<Mutex<()>> {
    static TURNS: Mutex<Vec<(PathBuf, Weak<Mutex<()>>)>> = Mutex::new(Vec::new());

    let mut turns = TURNS.lock();
    turns.retain(|(_, turn)| turn.strong_count() > 0);
    let mut held = turns.iter().filter(|(it, _)| it == path);
    held.find_map(|(_, turn)| turn.upgrade())
        .unwrap_or_else(|| {
            let turn = Arc::default();
            turns.push((path.to_owned(), Arc::downgrade(&turn)));
            turn
        })
}

fn ends_with_line_break(file: &mut File) -> io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}
