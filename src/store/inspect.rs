//! What a file holds, found without changing it.

use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use redb::{DatabaseError, ReadableDatabase};

use super::file::builder;
use super::overlay::Overlay;
use super::tables;
use super::{FORMAT_VERSION, Result, StoreError};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    FormatVersion,
    EveryPage,
}

/// The file's format version, or `None` if there is no store in it yet.
pub(super) fn inspect(path: &Path, depth: Depth, supported: u64) -> Result<Option<u64>> {
    let found = distrusting(path, || {
        let file = Overlay::locking(File::open(path)?)?;
        read_version(&file, depth)
    })?;
    match found {
        Some(0) => Err(StoreError::damaged(path, "it has no format version")),
        // The number may itself be the damage.
        Some(found) if found > supported && depth != Depth::EveryPage => {
            inspect(path, Depth::EveryPage, supported)
        }
        Some(found) if found > supported => Err(StoreError::Newer {
            path: path.to_owned(),
            found,
            supported,
        }),
        found => Ok(found),
    }
}

/// The format of a store that is not open, or `None` if the file holds none yet.
pub fn format_of(path: &Path) -> Result<Option<u64>> {
    inspect(path, Depth::FormatVersion, FORMAT_VERSION)
}

/// Checks every page of a store that is not open.
pub fn check_store(path: &Path) -> Result<()> {
    inspect(path, Depth::EveryPage, FORMAT_VERSION).map(drop)
}

/// Checks a file that is open, but whose changes are still held back.
pub(super) fn check_every_page(path: &Path, file: &Overlay) -> Result<()> {
    distrusting(path, || {
        let file = file.without_changes()?;
        read_version(&file, Depth::EveryPage).map(drop)
    })
}

/// redb trusts the pages that it has not checked, and may panic on a damaged one.
pub(super) fn distrusting<T>(
    path: &Path,
    read: impl FnOnce() -> Result<T, redb::Error>,
) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(read))
        .map_err(|_| StoreError::damaged(path, "its pages cannot be read"))?
        .map_err(|error| StoreError::opening(path, error))
}

fn read_version(file: &Overlay, depth: Depth) -> Result<Option<u64>, redb::Error> {
    let mut builder = builder();
    builder.set_check_integrity_on_open(depth == Depth::EveryPage);
    match builder.open_read_only_with_backend(file.clone()) {
        Ok(database) => version_in(&database),
        // It was not closed cleanly, so redb repairs it, in memory.
        Err(DatabaseError::RepairAborted) => {
            let file = file.without_changes()?;
            version_in(&builder.create_with_backend(file)?)
        }
        Err(error) => Err(error.into()),
    }
}

fn version_in(database: &impl ReadableDatabase) -> Result<Option<u64>, redb::Error> {
    let transaction = database.begin_read()?;
    if transaction.list_tables()?.next().is_none() {
        return Ok(None);
    }
    let counters = transaction.open_table(tables::COUNTERS.definition())?;
    Ok(Some(
        tables::number_at(&counters, tables::FORMAT.0.as_bytes()).unwrap_or(0),
    ))
}
