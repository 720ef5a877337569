//! Restoring a backup. All that can be wrong with it is found while it is staged, so that
//! replacing the store is two renames, which the next start finishes if a crash parts them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::FolderLock;
use crate::base::clock;
use crate::base::{DataDir, private_file};
use crate::service::open_store;
use crate::store::{RetentionSetting, StoreError, check_backup};

/// Makes `copy`, a file in the scratch folder, the store of the next start.
pub fn stage(data_dir: &DataDir, copy: TempPath) -> Result<(), StoreError> {
    check_backup(&copy)?;
    // Opening migrates an older format.
    let store = open_store(&copy, &drop)?;
    store.write(|transaction| {
        // The backup's events may be past their age by now.
        let mut retention = RetentionSetting::of(transaction)?;
        retention.is_on_hold = retention.event_retention_days > 0;
        retention.save(transaction)
    })?;
    store.close()?;
    Ok(private_file::put_in_place(
        copy,
        &data_dir.staged_restore_path(),
    )?)
}

/// Puts a staged backup in place, if there is one, and says where the replaced store went.
pub fn finish(lock: &FolderLock) -> Result<Option<PathBuf>> {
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
    Ok(kept)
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
