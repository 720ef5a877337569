//! A file that redb may repair without changing it: writes stay in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use parking_lot::Mutex;
use redb::{BackendError, Builder, Database, StorageBackend};

/// Opens the file for reading, also if it was not closed cleanly. It takes no lock.
pub(super) fn open(builder: &Builder, path: &Path) -> Result<Database, redb::Error> {
    Ok(builder.create_with_backend(Overlay::new(File::open(path)?)?)?)
}

#[derive(Debug)]
struct Overlay(Mutex<State>);

#[derive(Debug)]
struct State {
    file: File,
    length: u64,
    /// Offsets and bytes, oldest first. A repair writes a handful.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Overlay {
    fn new(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self(Mutex::new(State {
            file,
            length,
            writes: Vec::new(),
        })))
    }
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.lock().length)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let mut state = self.0.lock();
        let end = offset + out.len() as u64;
        if end > state.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        state.file.seek(SeekFrom::Start(offset))?;
        (&state.file).chain(io::repeat(0)).read_exact(out)?;
        for (at, bytes) in &state.writes {
            let (from, to) = (offset.max(*at), end.min(at + bytes.len() as u64));
            if from < to {
                out[(from - offset) as usize..(to - offset) as usize]
                    .copy_from_slice(&bytes[(from - at) as usize..(to - at) as usize]);
            }
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.0.lock().length = length;
        Ok(())
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.0.lock().writes.push((offset, bytes.to_vec()));
        Ok(())
    }
}
