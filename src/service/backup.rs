//! Writing a backup, and making one ready to be restored.
//!
//! All that can be wrong with a backup is found while it is *prepared*, in the scratch folder.
//! *Staging* it is one rename, after which the next start puts it in the store's place.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempPath;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Retention, Service, open_store};
use crate::base::{DataDir, Timestamp, private_file, text_file};
use crate::routing::tables as db;
use crate::sources::Sources;
use crate::store::{
    OnProgress, Order, RetentionSetting, Selection, Snapshot, StoreError, check_backup,
};

const PREPARED_PREFIX: &str = "restore-";

/// What a store or a backup holds.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoreContents {
    pub events: u64,
    #[schema(required)]
    pub newest_event: Option<Timestamp>,
    /// Their names.
    pub sources: Vec<String>,
    /// Their names.
    pub subscriptions: Vec<String>,
    /// 0 keeps all.
    pub retention_days: u32,
    /// The events that are older than that.
    pub overdue_events: u64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String)]
pub struct RestoreId(Uuid);

pub struct PreparedRestore {
    pub id: RestoreId,
    pub contents: StoreContents,
}

/// What a finished restore did.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    pub contents: StoreContents,
    /// Where the store that it replaced is kept, if there was one.
    #[schema(required)]
    pub replaced_store: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("The file is empty, so it is no backup. Choose another.")]
    Empty,
    #[error("The file is JSON, as a pack is, and not a backup. A pack is imported under Settings.")]
    Json,
    #[error("The file is not an Axiom backup. Choose one that Axiom wrote, which ends in .redb.")]
    Foreign,
    #[error(
        "The file is not a whole Axiom backup: it is cut short, damaged, or another program's. \
         Copy it again, or choose another."
    )]
    Damaged,
    #[error("A newer Axiom wrote this backup. Install the newer release to restore it.")]
    Newer,
    #[error("That backup is no longer ready to be restored. Choose the file again.")]
    NotPrepared,
    #[error(
        "The data folder was deleted while Axiom ran. Quit Axiom and start it again, then restore."
    )]
    FolderDeleted,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl StoreContents {
    pub fn of(snapshot: &Snapshot) -> Result<Self, StoreError> {
        let all = Selection::all_but_notices();
        let newest = snapshot.select(&all, Order::NewestFirst)?.next();
        let newest = newest.map(|it| snapshot.head_at(it?)).transpose()?;
        let (sources, subscriptions) = (Sources::list_in(snapshot)?, db::subscriptions(snapshot)?);
        Ok(Self {
            events: snapshot.count(&all)?,
            newest_event: newest.flatten().map(|it| it.timestamp),
            sources: sources.into_iter().map(|it| it.name).collect(),
            subscriptions: subscriptions.into_iter().map(|it| it.name).collect(),
            retention_days: RetentionSetting::of(snapshot)?.event_retention_days,
            overdue_events: Retention::overdue(snapshot)?,
        })
    }
}

/// A backup in the scratch folder.
pub fn write(service: &Service) -> Result<TempPath, StoreError> {
    let path = service.data_dir.scratch_file()?.into_temp_path();
    service.store.backup(&path)?;
    Ok(path)
}

/// Checks every page, and changes nothing.
pub fn check(backup: &Path) -> Result<(), RestoreError> {
    match check_backup(backup) {
        Ok(()) => Ok(()),
        Err(StoreError::Newer { .. }) => Err(RestoreError::Newer),
        Err(StoreError::NotABackup { cause, .. }) => {
            tracing::info!("refused a backup: {cause}");
            Err(what_it_is_instead(backup).map_err(StoreError::from)?)
        }
        Err(error) => Err(error.into()),
    }
}

fn what_it_is_instead(file: &Path) -> io::Result<RestoreError> {
    let mut start = Vec::new();
    (text_file::reader(File::open(file)?).take(64)).read_to_end(&mut start)?;
    Ok(match start.trim_ascii_start() {
        [] => RestoreError::Empty,
        [b'{', ..] => RestoreError::Json,
        [b'r', b'e', b'd', b'b', ..] => RestoreError::Damaged,
        _ => RestoreError::Foreign,
    })
}

/// `copy` is a file in the scratch folder. It takes the place of any that was prepared before.
pub fn prepare(
    data_dir: &DataDir,
    copy: TempPath,
    on_progress: OnProgress<'_>,
) -> Result<PreparedRestore, RestoreError> {
    refuse_without_lock(data_dir)?;
    check(&copy)?;
    let store = open_store(&copy, on_progress)?;
    store.write(|transaction| {
        // The backup's events may be past their age by now.
        let mut retention = RetentionSetting::of(transaction)?;
        retention.is_on_hold = retention.event_retention_days > 0;
        retention.save(transaction)
    })?;
    let contents = StoreContents::of(&store.read()?)?;
    store.close()?;

    remove_leftovers(data_dir);
    let id = RestoreId(Uuid::new_v4());
    private_file::put_in_place(copy, &id.path(data_dir)).map_err(StoreError::from)?;
    Ok(PreparedRestore { id, contents })
}

/// Makes it the store of the next start.
pub fn stage(data_dir: &DataDir, id: RestoreId) -> Result<(), RestoreError> {
    refuse_without_lock(data_dir)?;
    let staged = data_dir.staged_restore_path();
    fs::rename(id.path(data_dir), &staged).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => RestoreError::NotPrepared,
        _ => StoreError::from(error).into(),
    })?;
    private_file::sync_folder_of(&staged);
    Ok(())
}

/// A restart keeps the lock that it has, and a deleted one keeps no second instance out.
fn refuse_without_lock(data_dir: &DataDir) -> Result<(), RestoreError> {
    match data_dir.lock_path().exists() {
        true => Ok(()),
        false => Err(RestoreError::FolderDeleted),
    }
}

pub fn discard(data_dir: &DataDir, id: RestoreId) {
    let _ = fs::remove_file(id.path(data_dir));
}

/// Earlier restores that nobody finished, and the copy that an upgrade makes beside its store.
fn remove_leftovers(data_dir: &DataDir) {
    let scratch = data_dir.scratch_dir();
    let _ = fs::remove_dir_all(scratch.join("backups"));
    for file in fs::read_dir(scratch).into_iter().flatten().flatten() {
        if (file.file_name().to_string_lossy()).starts_with(PREPARED_PREFIX) {
            let _ = fs::remove_file(file.path());
        }
    }
}

impl RestoreId {
    fn path(self, data_dir: &DataDir) -> PathBuf {
        let name = format!("{PREPARED_PREFIX}{}.redb", self.0);
        data_dir.scratch_dir().join(name)
    }
}
