//! A value under the user's `Run` key.

use std::os::windows::process::CommandExt;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

const RUN_KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn exists(name: &str) -> Result<bool> {
    Ok(reg(&["query", RUN_KEY, "/v", name])?.status.success())
}

pub fn add(name: &str, command: &[&str]) -> Result<()> {
    // A path holds no quote, but a drive's root ends in a backslash, which would escape ours.
    let quoted = |word: &&str| match word.ends_with('\\') {
        true => format!("\"{word}\\\""),
        false => format!("\"{word}\""),
    };
    let command = command.iter().map(quoted).collect::<Vec<_>>().join(" ");
    change(&["add", RUN_KEY, "/v", name, "/d", &command, "/f"])
}

pub fn remove(name: &str) -> Result<()> {
    change(&["delete", RUN_KEY, "/v", name, "/f"])
}

fn change(arguments: &[&str]) -> Result<()> {
    let output = reg(arguments)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "cannot change {RUN_KEY}: {}",
        complaint.trim()
    );
    Ok(())
}

fn reg(arguments: &[&str]) -> Result<Output> {
    let mut command = Command::new("reg.exe");
    command.args(arguments).creation_flags(CREATE_NO_WINDOW);
    command.output().context("cannot run reg.exe")
}
