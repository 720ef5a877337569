//! Notifications on macOS, through `osascript`. The text goes as arguments, never as script.

use std::error::Error;
use std::process::Command;

use super::Notice;

pub(super) fn show(notice: &Notice<'_>) -> Result<(), Box<dyn Error>> {
    let show = "display notification (item 2 of argv) with title (item 1 of argv)";
    let output = Command::new("/usr/bin/osascript")
        .args(["-e", "on run argv", "-e", show, "-e", "end run", "--"])
        .args([notice.title, notice.text])
        .output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().into())
    }
}
