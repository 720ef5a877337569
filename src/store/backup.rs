//! Backups. A backup is a store of its own, so restoring is putting it in place.

use std::ops::Bound;
use std::path::Path;

use redb::{
    Database, ReadTransaction, ReadableDatabase, ReadableTable, TableDefinition, TableHandle,
};

use super::inspect::{Depth, inspect};
use super::tables::Bytes;
use super::{FORMAT_VERSION, Result, Store, StoreError, file};

impl Store {
    /// Writes the store as it is now to `path`, which appears whole or not at all.
    /// Writers go on meanwhile.
    pub fn backup(&self, path: impl AsRef<Path>) -> Result<()> {
        // A copy gets new checksums, which would hide damage for good.
        self.check()?;
        let path = path.as_ref();
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        let partial = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
        let partial = partial.into_temp_path();
        let copy = file::builder().create(&partial)?;
        copy_tables(&self.0.file.readable()?.begin_read()?, &copy)?;
        copy.close()?;
        Ok(partial.persist(path).map_err(std::io::Error::from)?)
    }
}

/// Checks every page of a backup, and that this release can open it. Changes nothing.
pub fn check_backup(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let refused = |cause| StoreError::NotABackup {
        path: path.to_owned(),
        cause,
    };
    match inspect(path, Depth::EveryPage, FORMAT_VERSION) {
        Ok(Some(_)) => Ok(()),
        Ok(None) => Err(refused("it holds nothing".to_owned())),
        Err(StoreError::Damaged { cause, .. } | StoreError::Disk(cause)) => Err(refused(cause)),
        Err(error) => Err(error),
    }
}

fn copy_tables(original: &ReadTransaction, copy: &Database) -> Result<()> {
    let mut transaction = copy.begin_write()?;
    transaction.set_quick_repair(true);
    for handle in original.list_tables()? {
        let definition = TableDefinition::<Bytes, Bytes>::new(handle.name());
        let mut table = transaction.open_table(definition)?;
        let mut end = table.upper_bound_mut(Bound::<&[u8]>::Unbounded)?;
        for row in original.open_table(definition)?.iter()? {
            let (key, value) = row?;
            end.insert_before(key.value(), value.value())?;
        }
        end.close()?;
    }
    Ok(transaction.commit()?)
}
