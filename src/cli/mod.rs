//! The command line. Results go to stdout and all else to stderr.

mod client;
mod launch;
mod output;
mod schemas;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::app::desktop;

/// Turns Jira and GitHub activity into typed events, and runs your subscriptions on them.
///
/// With no command, Axiom starts and opens its page in your browser.
#[derive(Parser)]
#[command(name = "axiom", version)]
struct Cli {
    /// The folder that holds all of this instance's data [default: your user's data folder]
    #[arg(long, global = true, env = "AXIOM_HOME", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    launch: launch::Args,
}

/// Runs the `axiom` program with the process's own arguments.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    desktop::attach_to_terminal();
    match dispatch(Cli::parse()) {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            desktop::tell(output::plain_lines(&format!("error: {error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    launch::run(&cli.launch, cli.data_dir)
}
