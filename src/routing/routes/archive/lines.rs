//! Appends to a file of JSON Lines so that every line in it parses.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::de::IgnoredAny;

use crate::base::private_file::sync_folder_of;

/// How each of our lines begins. Text that does not is somebody else's, and is left alone.
const LINE_START: &[u8] = br#"{"deliveryId":""#;

/// How much of the file is searched for torn lines first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mend {
    /// A crash can tear only the last.
    LastLine,
    /// Axiom 0.1.0 wrote on after a torn line.
    AllLines,
}

/// The line is on the disk afterwards, or else no part of it is in the file.
pub(super) fn append(path: &Path, line: &[u8], mend: Mend) -> io::Result<()> {
    let mut options = File::options();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }

    // Subscriptions and instances may share a file, and one must not take another's half-written
    // line for a torn one. Some network drives have no locks, and Windows' would bar readers.
    let turn = turn_for(path);
    let _writing = turn.lock();
    if cfg!(unix) {
        file.lock().ok();
    }

    let start = match mend {
        Mend::AllLines => 0,
        Mend::LastLine => after_last_line_break(&mut file)?,
    };
    remove_torn_lines(&mut file, path, start)?;
    let length = file.metadata()?.len();
    let is_mid_line = after_last_line_break(&mut file)? < length;
    let separator: &[u8] = if is_mid_line { b"\n" } else { b"" };
    let written = file.write_all(&[separator, line].concat());
    if let Err(error) = written.and_then(|()| file.sync_data()) {
        // If this fails too, the next delivery finds the torn line.
        open_to_mend(path).and_then(|it| it.set_len(length)).ok();
        return Err(error);
    }
    if length == 0 {
        sync_folder_of(path);
    }
    Ok(())
}

/// Torn lines at the end are cut off. Others become spaces before the next line, which needs no
/// room on the disk and moves nothing under a reader. Their events were never counted as delivered.
fn remove_torn_lines(file: &mut File, path: &Path, start: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(start))?;
    let mut reader = BufReader::new(file);
    let (mut line, mut position) = (Vec::new(), start);
    let mut torn_from = None;
    while let length @ 1.. = reader.read_until(b'\n', &mut line)? {
        if is_torn(&line) {
            torn_from.get_or_insert(position);
        } else if let Some(from) = torn_from.take()
            && line.trim_ascii_start().starts_with(LINE_START)
        {
            blank(path, from..position)?;
        }
        position += length as u64;
        line.clear();
    }
    torn_from.map_or(Ok(()), |from| open_to_mend(path)?.set_len(from))
}

fn is_torn(line: &[u8]) -> bool {
    // A power cut can leave zeros where the data was to go.
    let before_zeros = line.split(|it| *it == 0).next().unwrap_or_default();
    let text = before_zeros.trim_ascii();
    let is_ours = match text {
        [] => line.iter().all(|it| *it == 0),
        _ => text.starts_with(LINE_START) || LINE_START.starts_with(text),
    };
    is_ours && serde_json::from_slice::<IgnoredAny>(line).is_err()
}

fn blank(path: &Path, range: Range<u64>) -> io::Result<()> {
    let mut file = open_to_mend(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    file.write_all(&vec![b' '; (range.end - range.start) as usize])
}

/// A file that is open for appending can be neither overwritten nor, on Windows, shortened.
fn open_to_mend(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// The file's length if it ends with a line break, and 0 if it has none.
fn after_last_line_break(file: &mut File) -> io::Result<u64> {
    let mut buffer = [0; 4096];
    let mut end = file.metadata()?.len();
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let block = &mut buffer[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(block)?;
        if let Some(index) = memchr::memrchr(b'\n', block) {
            return Ok(start + index as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// A lock for each file, so that a stalled network drive holds up no other archive.
fn turn_for(path: &Path) -> Arc<Mutex<()>> {
    static TURNS: Mutex<Vec<(PathBuf, Weak<Mutex<()>>)>> = Mutex::new(Vec::new());

    let mut turns = TURNS.lock();
    turns.retain(|(_, turn)| turn.strong_count() > 0);
    let mut held = turns.iter().filter(|(it, _)| it == path);
    held.find_map(|(_, turn)| turn.upgrade())
        .unwrap_or_else(|| {
            let turn = Arc::default();
            turns.push((path.to_owned(), Arc::downgrade(&turn)));
            turn
        })
}
