//! What can go wrong with the store, in words that name the way out.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("another Axiom process has {} open", .0.display())]
    InUse(PathBuf),
    #[error(
        "{} was written by a newer Axiom (store format {found}; this one reads up to {supported}) \
         and was left untouched. Install the newer release.",
        path.display()
    )]
    Newer {
        path: PathBuf,
        found: u64,
        supported: u64,
    },
    #[error(
        "{} is damaged, cut short or not Axiom's ({cause}) and was left untouched. \
         Run `axiom restore FILE` with a good backup, or move the file away to start empty.",
        path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{} is not a whole Axiom backup ({cause}). Choose a file that `axiom backup` wrote.",
        path.display()
    )]
    NotABackup { path: PathBuf, cause: String },
    #[error(
        "upgrading the store failed ({cause}). It is unchanged, so the previous release still \
         opens it, and {} is a copy.",
        backup.display()
    )]
    Migration { backup: PathBuf, cause: String },
    #[error("the disk refused the store's work ({0}). Free some space, or check the data folder.")]
    Disk(String),
    #[error("the store holds something unreadable ({0}). Run `axiom restore FILE` with a backup.")]
    Corrupt(String),
    #[error(
        "{} was deleted or replaced while Axiom ran, so nothing more is stored. Download a backup \
         under Settings to keep what Axiom still holds, then quit and start it again.",
        .0.display()
    )]
    Gone(PathBuf),
    #[error("the store is closed, as Axiom is stopping")]
    Closed,
    #[error("the store failed: {0}")]
    Other(String),
}

impl StoreError {
    pub(super) fn opening(path: &Path, error: impl Into<redb::Error>) -> Self {
        let path = path.to_owned();
        match error.into() {
            redb::Error::DatabaseAlreadyOpen => Self::InUse(path),
            redb::Error::Io(error) if !is_about_content(&error) => {
                Self::Disk(format!("{}: {error}", path.display()))
            }
            error => Self::Damaged {
                path,
                cause: error.to_string(),
            },
        }
    }

    pub(super) fn damaged(path: &Path, cause: &str) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            cause: cause.to_owned(),
        }
    }

    pub fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string())
    }
}

fn is_about_content(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof
    )
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        match error {
            redb::Error::Io(error) => error.into(),
            redb::Error::PreviousIo => Self::Disk("an earlier write failed".to_owned()),
            redb::Error::Corrupted(cause) => Self::Corrupt(cause),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::corrupt(error)
    }
}

macro_rules! from_redb {
    ($($error:ident),*) => {
        $(impl From<redb::$error> for StoreError {
            fn from(error: redb::$error) -> Self {
                redb::Error::from(error).into()
            }
        })*
    };
}

from_redb!(
    CommitError,
    CursorError,
    DatabaseError,
    SetDurabilityError,
    StorageError,
    TableError,
    TransactionError
);
