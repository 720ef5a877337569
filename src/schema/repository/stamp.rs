//! Tells whether a repository's files have changed, without reading them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, SystemTime};

use super::files::Files;
use super::{Repository, SchemaDirs};
use crate::schema::Fault;

/// File systems keep times coarsely, so a file this new could change again and look the same.
const TOO_NEW: Duration = Duration::from_secs(2);

/// Stands for the names, sizes and times of some files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64);

impl SchemaDirs {
    /// Of every file. `None` if they must be read to be sure.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp_listed(Files::list)
    }

    /// As [`Self::stamp`], of the files of one title.
    pub fn stamp_of(&self, title: &str) -> Option<Stamp> {
        self.stamp_listed(|files| files.list_in(title))
    }

    fn stamp_listed(&self, list: impl Fn(&Files) -> Result<Vec<String>, Fault>) -> Option<Stamp> {
        let mut hash = DefaultHasher::new();
        for folder in &self.0 {
            let listed = Repository::open(folder)
                .and_then(|it| Ok((it.files.root()?.to_owned(), list(&it.files)?)));
            match listed {
                Err(fault) => fault.to_string().hash(&mut hash),
                Ok((root, names)) => {
                    for path in names.iter().map(|name| root.join(name)) {
                        let about = path.metadata().ok();
                        let modified = about.as_ref().and_then(|it| it.modified().ok());
                        if modified.is_some_and(is_too_new) {
                            return None;
                        }
                        (path, about.map(|it| it.len()), modified).hash(&mut hash);
                    }
                }
            }
        }
        Some(Stamp(hash.finish()))
    }
}

fn is_too_new(modified: SystemTime) -> bool {
    modified.elapsed().unwrap_or_else(|ahead| ahead.duration()) < TOO_NEW
}
