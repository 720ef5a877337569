//! Tells an archive whose drive is unplugged from one that is merely new.
//!
//! Both are a file that is not there. So Axiom notes where each archive was when it last wrote to
//! it, in a file beside the store: the notes are true of this machine only, and belong in no backup.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::base::{DataDir, private_file};

/// Systems mount drives in these, or in a folder for each user inside them.
const DRIVE_FOLDERS: [&str; 4] = ["/mnt", "/media", "/run/media", "/Volumes"];

#[derive(Debug, thiserror::Error)]
pub(super) enum Unplugged {
    #[error(
        "its folder is not there, so its drive may be unplugged. Axiom waits until the drive is \
         back, or until you make the folder"
    )]
    FolderMissing,
    #[error(
        "the drive at {0} seems to be unplugged. Axiom waits until it is back, or until you make \
         the file yourself"
    )]
    NotMounted(PathBuf),
}

/// The archives that this instance has written to, by path.
pub(in crate::routing::routes) struct KnownArchives {
    notes_path: PathBuf,
    places: Mutex<BTreeMap<PathBuf, Place>>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    /// `None` once the folder was seen to be missing, so that one which is made anew is taken.
    folder: Option<FolderId>,
    /// The folder's, kept while the folder is missing.
    device: Option<u64>,
    mount_point: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct FolderId {
    device: u64,
    inode: u64,
}

impl KnownArchives {
    pub fn load(data_dir: &DataDir) -> Self {
        let notes_path = data_dir.archive_notes_path();
        let notes = fs::read(&notes_path).unwrap_or_default();
        Self {
            places: Mutex::new(serde_json::from_slice(&notes).unwrap_or_default()),
            notes_path,
        }
    }

    pub(super) fn contains(&self, file: &Path) -> bool {
        self.places.lock().contains_key(file)
    }

    pub(super) fn note_written(&self, file: &Path) {
        let folder = file.parent().unwrap_or(file);
        let mount_point = folder.ancestors().find(|it| is_mount_point(it));
        let place = Place {
            folder: folder_id(folder),
            device: device_of(folder),
            mount_point: mount_point.map(Path::to_owned),
        };
        self.note(file, place);
    }

    /// Whether the file, and the folders that it lacks, may be made. `was_used` is for an archive
    /// that is older than the notes.
    pub(super) fn check_drive(
        &self,
        file: &Path,
        was_used: impl Fn() -> bool,
    ) -> Result<(), Unplugged> {
        // If the system cannot tell, opening the file gives the better message.
        if file.try_exists().unwrap_or(true) {
            return Ok(());
        }
        let folder = file.parent().unwrap_or(file);
        let places = self.places.lock().clone();
        let known = places.get(file);

        let noted = places.values().filter_map(|it| it.mount_point.clone());
        let mut mount_points = noted.chain(empty_listed_mount_point(folder));
        if let Some(point) = mount_points.find(|it| folder.starts_with(it) && !is_mount_point(it)) {
            return Err(Unplugged::NotMounted(point));
        }
        if !folder.exists() {
            if let Some(place) = known.cloned() {
                let folder = None;
                self.note(file, Place { folder, ..place });
            }
            let device = known.and_then(|it| it.device);
            let waits = is_where_a_drive_belongs(folder)
                || (!is_ordinary_place(folder, device) && (known.is_some() || was_used()));
            return if waits {
                Err(Unplugged::FolderMissing)
            } else {
                Ok(())
            };
        }
        // A file that was rotated away leaves the same folder behind; a drive leaves another.
        let before = known.and_then(|it| it.folder);
        if before.is_some() && before != folder_id(folder) && is_empty(folder) {
            return Err(Unplugged::NotMounted(folder.to_owned()));
        }
        Ok(())
    }

    fn note(&self, file: &Path, place: Place) {
        let mut places = self.places.lock();
        if places.insert(file.to_owned(), place.clone()) != Some(place)
            && let Err(error) = private_file::write_json(&self.notes_path, &*places)
        {
            tracing::warn!("cannot note where {} is: {error}", file.display());
        }
    }
}

/// Whether a missing folder was just deleted, or never made on this computer: what is left above
/// it is in use, and on the folder's `device`, or else on that of the home folder.
fn is_ordinary_place(folder: &Path, device: Option<u64>) -> bool {
    // A link that leads nowhere may lead to a drive.
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok());
    let Some(existing) = nearest.and_then(|it| it.canonicalize().ok()) else {
        return false;
    };
    let is_among_drives = |path: &Path| DRIVE_FOLDERS.iter().any(|it| path.starts_with(it));
    let device = device.or_else(|| device_of(&std::env::home_dir()?));
    !is_among_drives(folder)
        && !is_among_drives(&existing)
        && !is_empty(&existing)
        && device_of(&existing) == device
}

/// Whether a missing folder would be made in the place of a drive, such as `/media/ana/stick`.
fn is_where_a_drive_belongs(folder: &Path) -> bool {
    let Some(existing) = folder.ancestors().find(|it| it.exists()) else {
        return true;
    };
    DRIVE_FOLDERS.iter().any(|drives| {
        let Ok(below) = existing.strip_prefix(drives) else {
            return false;
        };
        let mut on_the_way = existing
            .ancestors()
            .take_while(|it| *it != Path::new(drives));
        let holds_only_drives = || entries(existing).all(|it| is_mount_point(&it));
        let is_on_a_drive = on_the_way.any(is_mount_point);
        !is_on_a_drive && below.components().count() <= 2 && holds_only_drives()
    })
}

/// The mount point in `/etc/fstab` that `folder` is under, if nothing is in it.
fn empty_listed_mount_point(folder: &Path) -> Option<PathBuf> {
    let table = fs::read_to_string("/etc/fstab").unwrap_or_default();
    let rows = table.lines().filter(|it| !it.trim_start().starts_with('#'));
    // A bind mount may be on its parent's device, where it cannot be told from a plain folder.
    let points =
        (rows.filter(|it| !it.contains("bind"))).filter_map(|it| it.split_whitespace().nth(1));
    let mut points = points.map(|it| PathBuf::from(it.replace("\\040", " ")));
    points.find(|it| folder.starts_with(it) && is_empty(it))
}

fn is_mount_point(folder: &Path) -> bool {
    let devices = device_of(folder).zip(folder.parent().and_then(device_of));
    devices.is_some_and(|(own, parents)| own != parents)
}

fn device_of(folder: &Path) -> Option<u64> {
    Some(folder_id(folder)?.device)
}

fn is_empty(folder: &Path) -> bool {
    entries(folder).next().is_none()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|it| it.path())
}

#[cfg(unix)]
fn folder_id(folder: &Path) -> Option<FolderId> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs::metadata(folder).ok()?;
    Some(FolderId {
        device: metadata.dev(),
        inode: metadata.ino(),
    })
}

/// An unplugged drive takes its letter with it, so the folder is simply missing.
#[cfg(not(unix))]
fn folder_id(_folder: &Path) -> Option<FolderId> {
    None
}
