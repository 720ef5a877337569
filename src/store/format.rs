//! The format version: finding a file's without touching it, and migrating an older one.

use std::fs;
use std::panic;
use std::path::Path;

use redb::{Builder, DatabaseError, ReadableDatabase};

use super::overlay;
use super::tables::{self, Counter};
use super::{Result, Store, StoreError, Transaction};

/// Turns a store of one format into the next.
pub type Migration = fn(&mut Transaction) -> Result<()>;

/// The first turns format 1 into format 2, and so on.
pub(super) const MIGRATIONS: &[Migration] = &[];

pub const FORMAT_VERSION: u64 = version_after(MIGRATIONS);

/// redb's default is 1 GiB. The system caches the file anyway.
const CACHE_BYTES: usize = 6 << 20;

/// Checking every page of a larger store would be felt at each start.
const MOST_BYTES_CHECKED_AT_START: u64 = 64 << 20;

const fn version_after(migrations: &[Migration]) -> u64 {
    1 + migrations.len() as u64
}

pub(super) fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

/// The file's format version, or `None` if there is no store in it yet.
pub(super) fn inspect_before_opening(path: &Path, migrations: &[Migration]) -> Result<Option<u64>> {
    match fs::metadata(path).map_or(0, |file| file.len()) {
        0 => Ok(None),
        bytes => inspect(
            path,
            bytes <= MOST_BYTES_CHECKED_AT_START,
            version_after(migrations),
        ),
    }
}

/// Reads the format version, and writes nothing.
pub(super) fn inspect(path: &Path, check_every_page: bool, supported: u64) -> Result<Option<u64>> {
    let damaged = |cause: &str| StoreError::Damaged {
        path: path.to_owned(),
        cause: cause.to_owned(),
    };
    // redb trusts the pages that it has not checked, and may panic on a damaged one.
    let found = panic::catch_unwind(|| read_version(path, check_every_page))
        .map_err(|_| damaged("its pages cannot be read"))?
        .map_err(|error| StoreError::opening(path, error))?;
    match found {
        Some(0) => Err(damaged("it has no format version")),
        Some(found) if found > supported => Err(StoreError::Newer {
            path: path.to_owned(),
            found,
            supported,
        }),
        found => Ok(found),
    }
}

fn read_version(path: &Path, check_every_page: bool) -> Result<Option<u64>, redb::Error> {
    let mut builder = builder();
    builder.set_check_integrity_on_open(check_every_page);
    match builder.open_read_only(path) {
        Ok(database) => version_in(&database),
        // It was not closed cleanly.
        Err(DatabaseError::RepairAborted) => version_in(&overlay::open(&builder, path)?),
        Err(error) => Err(error.into()),
    }
}

fn version_in(database: &impl ReadableDatabase) -> Result<Option<u64>, redb::Error> {
    let transaction = database.begin_read()?;
    if transaction.list_tables()?.next().is_none() {
        return Ok(None);
    }
    let counters = transaction.open_table(tables::COUNTERS)?;
    Ok(Some(
        tables::number_at(&counters, Counter::FORMAT.0).unwrap_or(0),
    ))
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
            let backups = store.0.path.with_file_name("backups");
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
        Some(_) if tables::all_exist(&store.database()?.begin_read()?)? => Ok(()),
        _ => upgrade(&[]),
    }
}
