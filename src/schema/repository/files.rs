//! Where a repository's files are.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rust_embed::Embed;
use walkdir::{DirEntry, WalkDir};

use super::format::{self, Format};
use super::uri;
use crate::base::text_file;
use crate::schema::Fault;

const MAX_FILE_MEGABYTES: u64 = 32;
/// A home folder that is named by mistake would otherwise be walked again and again.
const MOST_ENTRIES: usize = 50_000;

#[derive(Embed)]
#[folder = "schemas/released"]
struct Released;

/// Files are named by their path within the repository, with forward slashes.
pub enum Files {
    /// A path without links.
    Folder(PathBuf),
    Embedded,
}

impl Files {
    pub fn folder(path: &Path) -> Result<Self, Fault> {
        let refuse = |why: &dyn std::fmt::Display| {
            Fault::new(
                path.display().to_string(),
                format!("{why}; give the folder that holds the schemas"),
            )
        };
        let root = path.canonicalize().map_err(|error| refuse(&error))?;
        if !root.is_dir() {
            return Err(refuse(&"not a folder"));
        }
        Ok(Self::Folder(root))
    }

    pub fn root(&self) -> Result<&Path, Fault> {
        match self {
            Self::Folder(root) => Ok(root),
            Self::Embedded => Err(Fault::new(".", "the embedded schemas have no folder")),
        }
    }

    /// Every file that may be a schema, sorted.
    pub fn list(&self) -> Result<Vec<String>, Fault> {
        self.list_under("", usize::MAX)
    }

    /// Those of them that are directly in one folder.
    pub fn list_in(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let mut names = self.list_under(folder, 1)?;
        names.retain(|name| uri::split(name).0 == folder);
        Ok(names)
    }

    fn list_under(&self, folder: &str, depth: usize) -> Result<Vec<String>, Fault> {
        let mut names = match self {
            Self::Embedded => Released::iter().map(String::from).collect(),
            Self::Folder(root) => match locate(root, folder)? {
                Some(start) => walk(root, &start, depth)?,
                None => Vec::new(),
            },
        };
        names.retain(|name| Format::of(name).is_some() || format::is_avro(name));
        names.sort();
        Ok(names)
    }

    pub fn read(&self, name: &str) -> Result<Option<String>, Fault> {
        let text = match self {
            Self::Embedded => Released::get(name).map(|file| text_file::decode(&file.data)),
            Self::Folder(root) => locate(root, name)?
                .filter(|path| path.is_file())
                .map(|path| read_text(&path)),
        };
        text.transpose().map_err(|error| Fault::new(name, error))
    }
}

fn locate(root: &Path, name: &str) -> Result<Option<PathBuf>, Fault> {
    let path = match root.join(name).canonicalize() {
        Ok(path) => path,
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
            ) =>
        {
            return Ok(None);
        }
        Err(error) => return Err(Fault::new(name, error)),
    };
    if !path.starts_with(root) {
        return Err(Fault::new(
            name,
            "is a link that leaves the repository; put the file itself there",
        ));
    }
    Ok(Some(path))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    if fs::metadata(path)?.len() > MAX_FILE_MEGABYTES << 20 {
        return Err(io::Error::other(format!(
            "is over the limit of {MAX_FILE_MEGABYTES} MB; split the schema"
        )));
    }
    text_file::read_to_string(path)
}

fn walk(root: &Path, start: &Path, depth: usize) -> Result<Vec<String>, Fault> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let mut names = Vec::new();
    let entries = WalkDir::new(start).max_depth(depth).into_iter();
    for (seen, entry) in entries.filter_entry(is_wanted).enumerate() {
        if seen > MOST_ENTRIES {
            let problem = format!(
                "holds over {MOST_ENTRIES} files and folders; give the folder that holds the schemas"
            );
            return Err(Fault::new(".", problem));
        }
        let entry = entry.map_err(|error| Fault::new(".", error))?;
        if !entry.file_type().is_dir() {
            names.extend(entry.path().strip_prefix(root).map(slashed));
        }
    }
    Ok(names)
}

pub fn slashed(path: &Path) -> String {
    let steps: Vec<_> = path.iter().map(|step| step.to_string_lossy()).collect();
    steps.join("/")
}
