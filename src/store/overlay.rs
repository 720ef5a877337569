//! A file that redb may open and repair without changing it: its writes stay in memory.

use std::fs::File;
use std::io;
use std::ops::Bound;
use std::sync::Arc;

use parking_lot::RwLock;
use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

type Result<T> = std::result::Result<T, BackendError>;

/// Clones share the changes.
#[derive(Debug, Clone)]
pub(super) struct Overlay {
    file: Arc<FileBackend>,
    takes_locks: bool,
    /// `None` once writes go to the file.
    held: Arc<RwLock<Option<Held>>>,
}

#[derive(Debug)]
struct Held {
    file_length: u64,
    length: u64,
    /// Oldest first. Opening and repairing make a handful.
    changes: Vec<Change>,
}

#[derive(Debug)]
enum Change {
    Write { at: u64, bytes: Vec<u8> },
    SetLength(u64),
    Sync,
}

impl Overlay {
    /// Locks the file as redb would.
    pub fn locking(file: File) -> Result<Self> {
        Self::over(Arc::new(FileBackend::new(file)), true)
    }

    pub fn unlocked(file: File) -> Result<Self> {
        Self::over(Arc::new(FileBackend::new(file)), false)
    }

    /// The file as it is on disk. It shares this handle, since a lock on Windows shuts out others.
    pub fn without_changes(&self) -> Result<Self> {
        Self::over(Arc::clone(&self.file), false)
    }

    fn over(file: Arc<FileBackend>, takes_locks: bool) -> Result<Self> {
        let length = file.len()?;
        let held = Held {
            file_length: length,
            length,
            changes: Vec::new(),
        };
        Ok(Self {
            file,
            takes_locks,
            held: Arc::new(RwLock::new(Some(held))),
        })
    }

    /// Makes the held changes, in redb's order so that a crash does no harm, and holds no more.
    pub fn write_through(&self) -> Result<()> {
        let mut held = self.held.write();
        for change in held.iter().flat_map(|it| &it.changes) {
            match change {
                Change::Write { at, bytes } => self.file.write(*at, bytes)?,
                Change::SetLength(length) => self.file.set_len(*length)?,
                Change::Sync => self.file.sync_data()?,
            }
        }
        *held = None;
        Ok(())
    }

    /// False if the change is for the file.
    fn hold(&self, change: impl FnOnce() -> Change) -> bool {
        if self.held.read().is_none() {
            return false;
        }
        let Some(held) = &mut *self.held.write() else {
            return false;
        };
        let change = change();
        if let Change::SetLength(length) = change {
            held.length = length;
        }
        held.changes.push(change);
        true
    }

    fn lockable(&self) -> Result<&FileBackend> {
        match self.takes_locks {
            true => Ok(&self.file),
            false => Err(BackendError::Unsupported),
        }
    }
}

impl Held {
    fn read(&self, file: &FileBackend, offset: u64, out: &mut [u8]) -> Result<()> {
        let end = offset.saturating_add(out.len() as u64);
        if end > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let (in_file, added) =
            out.split_at_mut((self.file_length.clamp(offset, end) - offset) as usize);
        file.read(offset, in_file)?;
        added.fill(0);
        for change in &self.changes {
            let Change::Write { at, bytes } = change else {
                continue;
            };
            let (from, to) = (offset.max(*at), end.min(at + bytes.len() as u64));
            if from < to {
                out[(from - offset) as usize..(to - offset) as usize]
                    .copy_from_slice(&bytes[(from - at) as usize..(to - at) as usize]);
            }
        }
        Ok(())
    }
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64> {
        match &*self.held.read() {
            Some(held) => Ok(held.length),
            None => self.file.len(),
        }
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        match &*self.held.read() {
            Some(held) => held.read(&self.file, offset, out),
            None => self.file.read(offset, out),
        }
    }

    fn set_len(&self, length: u64) -> Result<()> {
        match self.hold(|| Change::SetLength(length)) {
            true => Ok(()),
            false => self.file.set_len(length),
        }
    }

    fn sync_data(&self) -> Result<()> {
        match self.hold(|| Change::Sync) {
            true => Ok(()),
            false => self.file.sync_data(),
        }
    }

    fn write(&self, at: u64, bytes: &[u8]) -> Result<()> {
        let change = || Change::Write {
            at,
            bytes: bytes.to_vec(),
        };
        match self.hold(change) {
            true => Ok(()),
            false => self.file.write(at, bytes),
        }
    }

    fn close(&self) -> Result<()> {
        self.lockable().map_or(Ok(()), FileBackend::close)
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.lockable()?.try_lock_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.lockable()?.try_lock_shared_range(start, end)
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.lockable()?.lock_range(start, end)
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.lockable()?.lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.lockable()?.unlock_range(start, end)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.lockable()?.query_lock_range(start, end)
    }
}
