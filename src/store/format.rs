//! The format version, and migrating a file of an older one.

use std::fs;

use super::{Result, Store, StoreError, Transaction, tables};

pub const FORMAT_VERSION: u64 = 2;

/// Turns a store of one format into the next.
pub type Migration = fn(&mut Transaction, OnProgress<'_>) -> Result<()>;

pub type OnProgress<'a> = &'a dyn Fn(UpgradeProgress);

/// How far the upgrade of an older store has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UpgradeProgress {
    BackingUp,
    /// In events.
    Migrating {
        done: u64,
        total: u64,
    },
}

/// A format, and the way to it. A migration touches the tables of several layers, so the store
/// is handed them.
#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub version: u64,
    /// Oldest first. The last gives `version`.
    pub migrations: &'a [Migration],
}

pub(super) fn bring_up_to_date(
    store: &Store,
    found: Option<u64>,
    format: Format<'_>,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let upgrade = |pending: &[Migration]| {
        store.write(|transaction| {
            tables::create_missing(transaction)?;
            for migrate in pending {
                migrate(transaction, on_progress)?;
            }
            tables::FORMAT.set(transaction, format.version)
        })
    };
    match found {
        None => upgrade(&[]),
        Some(older) if older < format.version => {
            let steps = (format.version - older) as usize;
            let first = (format.migrations.len().checked_sub(steps))
                .ok_or_else(|| StoreError::Other(format!("format {older} has no migration")))?;
            let backups = store.0.file.path.with_file_name("backups");
            fs::create_dir_all(&backups)?;
            let backup = backups.join(format!("before-upgrade-from-format-{older}.redb"));
            on_progress(UpgradeProgress::BackingUp);
            store.backup(&backup)?;
            // All steps share one transaction, so a failure or a crash leaves the old format.
            upgrade(&format.migrations[first..]).map_err(|error| StoreError::Migration {
                backup,
                cause: error.to_string(),
            })
        }
        // A start that writes nothing also works on a full disk.
        Some(_) => Ok(()),
    }
}
