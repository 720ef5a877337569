//! `axiom completions`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  axiom completions bash > ~/.local/share/bash-completion/completions/axiom
  axiom completions fish > ~/.config/fish/completions/axiom.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<ExitCode> {
    // The generator panics when a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "axiom", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
