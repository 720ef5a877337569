//! The format version, and migrating a file of an older one.

use std::fs;

use redb::ReadableDatabase;

use super::tables::{self, Counter};
use super::{Result, Store, StoreError, Transaction};

/// Turns a store of one format into the next.
pub type Migration = fn(&mut Transaction) -> Result<()>;

/// The first turns format 1 into format 2, and so on.
pub(super) const MIGRATIONS: &[Migration] = &[];

pub const FORMAT_VERSION: u64 = version_after(MIGRATIONS);

pub(super) const fn version_after(migrations: &[Migration]) -> u64 {
    1 + migrations.len() as u64
}

pub(super) fn bring_up_to_date(
    store: &Store,
    found: Option<u64>,
    migrations: &[Migration],
) -> Result<()> {
    let current = version_after(migrations);
    let upgrade = |pending: &[Migration]| {
        store.write(|transaction| {
            tables::create_missing(transaction)?;
            pending
                .iter()
                .try_for_each(|migrate| migrate(transaction))?;
            Counter::FORMAT.set(transaction, current)
        })
    };
    match found {
        Some(older) if older < current => {
            let backups = store.0.file.path.with_file_name("backups");
            fs::create_dir_all(&backups)?;
            let backup = backups.join(format!("before-upgrade-from-format-{older}.redb"));
            store.backup(&backup)?;
            // All steps share one transaction, so a failure or a crash leaves the old format.
            upgrade(&migrations[older as usize - 1..]).map_err(|error| StoreError::Migration {
                backup,
                cause: error.to_string(),
            })
        }
        // A start that writes nothing also works on a full disk.
        Some(_) if tables::all_exist(&store.0.file.readable()?.begin_read()?)? => Ok(()),
        _ => upgrade(&[]),
    }
}
