//! `axiom` with no command: start the instance, or show the one that is running.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result};

use super::client::Client;
use super::output;
use crate::api::LoginLink;
use crate::app::{Claim, FolderLock, InstanceFile, desktop, logs, server};
use crate::base::DataDir;

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "launch")]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks any [default: 9191, or a free one that is then kept]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the sign-in link instead of opening a browser
    #[arg(long)]
    no_open: bool,
    /// Run on sample data, in a temporary folder unless --data-dir names one
    #[arg(long)]
    demo: bool,
    /// Started by the login entry, so a failure is shown on the desktop in spite of --no-open
    #[arg(long, hide = true)]
    at_login: bool,
}

impl Args {
    fn unmet_by(&self, running: &InstanceFile) -> impl Iterator<Item = &'static str> {
        let is_elsewhere = |port| port != 0 && !running.url.ends_with(&format!(":{port}"));
        let port = self.port.is_some_and(is_elsewhere).then_some("--port");
        port.into_iter().chain(self.demo.then_some("--demo"))
    }
}

pub fn run(args: &Args, data_dir: Option<PathBuf>) -> Result<ExitCode> {
    let outcome = launch(args, data_dir);
    if let Err(error) = &outcome
        && (args.at_login || !args.no_open)
        && !io::stderr().is_terminal()
    {
        desktop::alert(&format!("{error:#}"));
    }
    outcome.map(|()| ExitCode::SUCCESS)
}

fn launch(args: &Args, data_dir: Option<PathBuf>) -> Result<()> {
    let temporary;
    let data_dir = match data_dir {
        None if args.demo => {
            temporary = tempfile::TempDir::with_prefix("axiom-demo-")
                .context("cannot make a temporary folder; pass --data-dir")?;
            DataDir::at(temporary.path())?
        }
        chosen => DataDir::chosen_or_default(chosen)?,
    };
    data_dir.make()?;

    let mut is_retry = false;
    loop {
        let instance = match Claim::wait(&data_dir)? {
            Claim::Ours(lock) => return serve(args, &lock),
            Claim::Running(instance) => instance,
        };
        match Client::quick(&instance).post::<LoginLink>("/internal/login-links", &()) {
            Ok(link) => {
                announce(&format!("Axiom is already running at {}", instance.url));
                announce_link(&link.url);
                for flag in args.unmet_by(&instance) {
                    desktop::tell(format_args!(
                        "{flag} has no effect on a running instance; run `axiom stop` first."
                    ));
                }
                if !args.no_open {
                    open(&link.url);
                }
                return Ok(());
            }
            // It may have stopped at this very moment.
            Err(_) if !is_retry => is_retry = true,
            Err(error) => {
                return Err(error.context(format!(
                    "process {} holds the data folder; end it, then launch again",
                    instance.pid
                )));
            }
        }
    }
}

fn serve(args: &Args, lock: &FolderLock) -> Result<()> {
    logs::start(lock.data_dir())?;
    let options = server::Options {
        port: args.port,
        is_demo: args.demo,
    };
    server::run(lock, &options, |instance| {
        announce(&format!("Axiom is running at {}", instance.url));
        desktop::tell(format_args!(
            "Data folder: {}",
            lock.data_dir().path().display()
        ));
        let link = instance.login_link()?;
        announce_link(&link);
        if !args.no_open {
            thread::spawn(move || open(&link));
        }
        Ok(())
    })
    .inspect_err(|error| tracing::info!("could not run: {error:#}"))
}

/// An opener can claim success and show nothing, so the link is printed in any case.
fn announce_link(link: &str) {
    announce(&format!("Sign in (once, within 5 minutes): {link}"));
}

fn open(link: &str) {
    if desktop::open_in_browser(link).is_err() {
        desktop::tell("No browser could be opened; paste the sign-in link into one.");
    }
}

/// A closed stdout is no reason for an instance to stop.
fn announce(line: &str) {
    let _ = output::say(line);
}
