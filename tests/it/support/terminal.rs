//! A pseudo-terminal, for what a command shows only to a person.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use super::eventually;

pub struct Terminal {
    screen: File,
    shown: Vec<u8>,
}

impl Terminal {
    pub fn open() -> Self {
        let screen =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&screen).unwrap();
        rustix::io::ioctl_fionbio(&screen, true).unwrap();
        Self {
            screen: screen.into(),
            shown: Vec::new(),
        }
    }

    pub fn show_stderr_of<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = open(ptsname(&self.screen, []).unwrap(), flags, Mode::empty());
        command.env("TERM", "xterm").stderr(device.unwrap())
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        eventually(text, || {
            // It fails once there is nothing more to read yet.
            let _ = self.screen.read_to_end(&mut self.shown);
            String::from_utf8_lossy(&self.shown).find(text)
        });
    }
}
