//! Putting a staged backup in the store's place. That is two renames, which the next start
//! finishes if a crash parts them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::FolderLock;
use crate::base::{DataDir, clock, private_file};

pub struct Finished {
    /// Where it is kept, if there was one.
    pub replaced_store: Option<String>,
}

/// `None` if no backup is staged.
pub fn finish(lock: &FolderLock) -> Result<Option<Finished>> {
    let data_dir = lock.data_dir();
    let (staged, store) = (data_dir.staged_restore_path(), data_dir.store_path());
    if !staged.exists() {
        return Ok(None);
    }
    let stuck = || {
        format!(
            "cannot finish a restore; fix the folder's permissions, or delete {} to call it off",
            staged.display()
        )
    };
    let kept = store.exists().then(|| unused_backup_path(data_dir));
    if let Some(kept) = &kept {
        fs::create_dir_all(data_dir.backups_dir()).with_context(stuck)?;
        fs::rename(&store, kept).with_context(stuck)?;
        private_file::sync_folder_of(kept);
        tracing::info!(
            "restoring a backup; the replaced store is {}",
            kept.display()
        );
    }
    fs::rename(&staged, &store).with_context(stuck)?;
    private_file::sync_folder_of(&store);
    let replaced_store = kept.map(|it| it.display().to_string());
    Ok(Some(Finished { replaced_store }))
}

fn unused_backup_path(data_dir: &DataDir) -> PathBuf {
    let time = jiff::Timestamp::from(clock::now()).strftime("%Y-%m-%d-%H%M%S");
    let folder = data_dir.backups_dir();
    let mut path = folder.join(format!("before-restore-{time}.redb"));
    let mut number = 1;
    while path.exists() {
        number += 1;
        path = folder.join(format!("before-restore-{time}-{number}.redb"));
    }
    path
}
