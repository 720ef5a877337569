//! Ends the processes of a run that have left its process group, as `timeout` and `setsid` do.
//!
//! They are known by variables that they inherited and that no other run has. Only Linux shows
//! another process's environment; on Windows no process can leave its job.

use std::ffi::OsStr;

/// Ends every process that was started with all of these variables and values.
#[cfg(target_os = "linux")]
pub(super) fn end_all_with(marks: &[(&str, &OsStr)]) {
    use std::fs;

    use rustix::process::{Pid, Signal, getpid, kill_process};

    /// One may start another between being found and being ended.
    const MAX_ROUNDS: usize = 10;

    let marks = Vec::from_iter(
        marks
            .iter()
            .map(|(name, value)| [name.as_bytes(), value.as_encoded_bytes()].join(&b'=')),
    );
    let marked_process = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let environment = fs::read(entry.path().join("environ")).ok()?;
        let has = |mark: &[u8]| environment.split(|it| *it == 0).any(|it| it == mark);
        // A command may have been what started this Axiom.
        (pid != getpid() && marks.iter().all(|it| has(it))).then_some(pid)
    };
    for _ in 0..MAX_ROUNDS {
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let marked = processes.filter_map(marked_process);
        let ended = marked.filter(|it| kill_process(*it, Signal::KILL).is_ok());
        if ended.count() == 0 {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn end_all_with(_marks: &[(&str, &OsStr)]) {}
