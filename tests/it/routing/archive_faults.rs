//! An archive on a disk that fills up, and on a drive that goes away. These drive the real binary.

use std::fs;
use std::path::{Path, PathBuf};

use axiom::internals::simulator::jira::Jira;
use serde_json::{Value, json};

use super::site::{add_jira, create_issue};
use super::{Api, assert_says, json_lines};
use crate::support::TestApp;

struct Archiving {
    axiom: TestApp,
    jira: Jira,
    id: u64,
    drive: PathBuf,
    file: PathBuf,
}

impl Archiving {
    /// To `file` in an empty folder that stands for a drive.
    fn to(file: &str) -> Self {
        let axiom = TestApp::start();
        let drive = axiom.scratch("drive");
        fs::create_dir(&drive).unwrap();
        let file = drive.join(file);
        Self {
            id: axiom.subscribe(json!({"routing": [{"type": "archive", "path": file}]})),
            jira: add_jira(&axiom),
            axiom,
            drive,
            file,
        }
    }

    /// The newest entry, once `count` have that status.
    #[track_caller]
    fn send(&self, count: usize, status: &str) -> Value {
        create_issue(&self.axiom, &self.jira);
        self.axiom.wait_for(self.id, count, status).pop().unwrap()
    }
}

const WHOLE: &str = "{\"deliveryId\":\"a\",\"event\":{}}\n";

fn append(path: &Path, text: &str) {
    fs::write(path, fs::read_to_string(path).unwrap() + text).unwrap();
}

#[test]
fn lines_torn_earlier_are_removed_wherever_they_are() {
    let archiving = Archiving::to("all.jsonl");
    let torn = &WHOLE[..20];
    fs::write(
        &archiving.file,
        format!("{WHOLE}{torn}\n{{\"del\n{WHOLE}{torn}\n"),
    )
    .unwrap();
    archiving.send(1, "completed");
    assert_eq!(json_lines(&archiving.file).len(), 3);

    let long = format!("{torn}\"{}", "é".repeat(9_000));
    for (count, rest) in (2..).zip([torn, "{", "\0\0\0", &long]) {
        append(&archiving.file, rest);
        archiving.send(count, "completed");
        assert_eq!(json_lines(&archiving.file).len(), count + 2);
    }
}

#[test]
fn somebody_elses_text_and_a_whole_last_line_are_kept() {
    let archiving = Archiving::to("notes.txt");
    let theirs = format!("Notes\n\n{{\n  \"a\": 1\n}}\n{}", WHOLE.trim());
    fs::write(&archiving.file, &theirs).unwrap();
    archiving.send(1, "completed");
    let content = fs::read_to_string(&archiving.file).unwrap();
    let added = content.strip_prefix(&(theirs + "\n")).unwrap();
    serde_json::from_str::<Value>(added).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_no_part_of_a_line() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let archiving = Archiving::to("all.jsonl");
    // Larger than the store, so that a limit on the size of files hits only the archive.
    let size = 24 << 20;
    fs::write(&archiving.file, format!("\"{}\"\n", "x".repeat(size - 3))).unwrap();
    let usual = getrlimit(Resource::Fsize);
    let limit_files = |current| {
        let pid = Pid::from_raw(archiving.axiom.pid() as i32);
        prlimit(pid, Resource::Fsize, Rlimit { current, ..usual }).unwrap();
    };
    limit_files(Some(size as u64 + 100));
    archiving.send(1, "failed");
    crate::support::eventually("the part to be taken back", || {
        (archiving.file.metadata().unwrap().len() == size as u64).then_some(())
    });

    limit_files(usual.current);
    archiving
        .axiom
        .retry(&archiving.axiom.entries(archiving.id)[0]);
    archiving.axiom.wait_for(archiving.id, 1, "completed");
    assert_eq!(json_lines(&archiving.file).len(), 2);
}

fn check_waits_for_its_drive(file: &str) {
    let mut archiving = Archiving::to(file);
    archiving.send(1, "completed");
    let (drive, away) = (archiving.drive.clone(), archiving.axiom.scratch("away"));
    fs::rename(&drive, &away).unwrap();
    fs::create_dir(&drive).unwrap();
    archiving.axiom.restart();

    let entry = archiving.send(1, "failed");
    assert_says(&entry["errorMessage"], "unplugged");
    assert_eq!(entry["attemptCount"], 0);
    fs::remove_dir(&drive).expect("the mount point is still empty");
    fs::rename(&away, &drive).unwrap();
    archiving.axiom.wait_for(archiving.id, 2, "completed");
    assert_eq!(json_lines(&archiving.file).len(), 2);
}

#[test]
fn folders_are_made_at_first_but_not_in_place_of_an_unplugged_drive() {
    check_waits_for_its_drive("axiom/2026/all.jsonl");
}

#[cfg(unix)]
#[test]
fn nor_is_a_file_made_in_the_mount_point_itself() {
    check_waits_for_its_drive("all.jsonl");
}

#[test]
fn an_archive_that_is_older_than_the_notes_waits_too_until_its_folder_is_made() {
    let mut archiving = Archiving::to("axiom/all.jsonl");
    archiving.send(1, "completed");
    archiving.axiom.kill();
    fs::remove_file(archiving.axiom.data_dir().join("archive-places.json")).ok();
    fs::remove_dir_all(archiving.drive.join("axiom")).unwrap();
    archiving.axiom.restart();
    let entry = archiving.send(1, "failed");

    fs::create_dir(archiving.drive.join("axiom")).unwrap();
    archiving.axiom.retry(&entry);
    archiving.axiom.wait_for(archiving.id, 2, "completed");
}

#[test]
fn an_ordinary_folder_that_is_gone_is_made_again_with_or_without_notes() {
    let mut archiving = Archiving::to("axiom/all.jsonl");
    fs::write(archiving.drive.join("other.txt"), "in use").unwrap();
    archiving.send(1, "completed");
    fs::remove_dir_all(archiving.drive.join("axiom")).unwrap();
    archiving.send(2, "completed");

    archiving.axiom.stop();
    fs::create_dir_all(archiving.axiom.scratch("home")).unwrap();
    fs::remove_file(archiving.axiom.data_dir().join("archive-places.json")).unwrap();
    fs::remove_dir_all(archiving.drive.join("axiom")).unwrap();
    archiving.axiom.restart();
    archiving.send(3, "completed");
    assert_eq!(json_lines(&archiving.file).len(), 1);
}

#[test]
fn a_file_that_is_rotated_away_is_begun_anew() {
    let archiving = Archiving::to("all.jsonl");
    archiving.send(1, "completed");
    fs::rename(&archiving.file, archiving.axiom.scratch("old.jsonl")).unwrap();
    archiving.send(2, "completed");
    assert_eq!(json_lines(&archiving.file).len(), 1);
}
