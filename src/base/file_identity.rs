//! Tells a file from another that has taken its place.

use std::fs;
use std::io;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileIdentity(
    #[cfg(unix)] (u64, u64),
    #[cfg(not(unix))] Option<std::time::SystemTime>,
);

impl FileIdentity {
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (file.dev(), file.ino())
        };
        #[cfg(not(unix))]
        let identity = file.created().ok();
        Ok(Self(identity))
    }

    /// Whether `path` has been deleted, or leads to another file. A disk's fault says neither.
    pub fn has_left(self, path: &Path) -> bool {
        use io::ErrorKind::{NotADirectory, NotFound};
        match Self::of(path) {
            Ok(found) => found != self,
            Err(error) => matches!(error.kind(), NotFound | NotADirectory),
        }
    }
}
