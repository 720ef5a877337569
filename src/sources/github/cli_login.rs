//! Borrows the login of GitHub's own command-line tool, `gh`.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::site::Site;

/// A desktop launch on macOS does not have Homebrew on its `PATH`.
const PROGRAMS: &[&str] = if cfg!(target_os = "macos") {
    &["gh", "/opt/homebrew/bin/gh", "/usr/local/bin/gh"]
} else {
    &["gh"]
};
/// `gh` would answer with these for any host, whether or not it is logged in there.
const TOKEN_VARIABLES: [&str; 4] = [
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GITHUB_ENTERPRISE_TOKEN",
];
/// Long enough to answer a keychain's prompt.
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_ANSWER: u64 = 4096;

/// Not `Debug`, so that the token cannot reach a log.
pub enum CliLogin {
    NotInstalled,
    NotLoggedIn,
    LoggedIn { token: String },
}

/// Asks `gh` for its token for `site`. Blocks.
pub fn find(site: &Site) -> CliLogin {
    let Some(child) = PROGRAMS
        .iter()
        .find_map(|program| ask(program, site.host()).ok())
    else {
        return CliLogin::NotInstalled;
    };
    match answer(child) {
        Some(token) if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            CliLogin::LoggedIn { token }
        }
        _ => CliLogin::NotLoggedIn,
    }
}

fn ask(program: &str, host: &str) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(["auth", "token", &format!("--hostname={host}")]);
    for variable in TOKEN_VARIABLES {
        command.env_remove(variable);
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
}

/// What it printed. When it has no token, it prints to stderr alone.
fn answer(mut child: Child) -> Option<String> {
    let stdout = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(io::read_to_string(stdout.take(LONGEST_ANSWER))));
    let printed = receiver.recv_timeout(PATIENCE);
    // Either call fails only if it has already ended.
    let _ = child.kill();
    let _ = child.wait();
    Some(printed.ok()?.ok()?.trim().to_owned())
}
