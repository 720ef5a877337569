//! Ties a program and its children to Axiom's life, on Unix.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

/// Reads a process group's id, and kills that group unless a second line lets it go. However
/// Axiom ends, the system closes its end of the pipe.
const WATCH: &str = r#"read group && { read released || kill -s KILL -- "-$group"; }"#;

/// A shell that outlives a crash of Axiom for just long enough to end the program.
pub(super) struct Tether(Option<Child>);

/// Starts it in a process group of its own, so that killing it ends its children too.
pub(super) fn spawn(command: Command) -> io::Result<(Box<dyn ChildWrapper>, Tether)> {
    let watcher = Command::new("/bin/sh")
        .args(["-c", WATCH])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        // Or a signal to Axiom's group would end it along with Axiom.
        .process_group(0)
        .spawn()
        .inspect_err(|error| tracing::warn!("a command would outlive a crash: /bin/sh: {error}"));
    let mut tether = Tether(watcher.ok());
    let mut command = CommandWrap::from(command);
    let child = command.wrap(ProcessGroup::leader()).spawn()?;
    tether.tell(&format!("{}\n", child.id()));
    Ok((child, tether))
}

impl Tether {
    /// The run is over. What a program leaves running on purpose may stay.
    pub fn release(mut self) {
        self.tell("\n");
    }

    fn tell(&mut self, line: &str) {
        if let Some(input) = self.0.as_mut().and_then(|it| it.stdin.as_mut()) {
            input.write_all(line.as_bytes()).ok();
        }
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes its input first.
        self.0.as_mut().map(Child::wait);
    }
}
