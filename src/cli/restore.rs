//! `axiom restore`.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::client::Client;
use super::output::say;
use super::status::report_missing_secrets;
use crate::api::system::InstanceFacts;
use crate::app::{Claim, restore};
use crate::base::DataDir;
use crate::store::check_backup;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  axiom stop && axiom restore axiom-backup.redb && axiom")]
pub struct Args {
    /// A file that `axiom backup` or the Settings page wrote
    file: PathBuf,
}

pub fn run(Args { file }: Args, data_dir: &DataDir) -> Result<ExitCode> {
    let shown = file.display();
    let mut backup = File::open(&file).with_context(|| format!("cannot read {shown}"))?;
    check_backup(&file)?;
    data_dir.make()?;
    let Claim::Ours(lock) = Claim::wait(data_dir)? else {
        bail!("Axiom is running; run `axiom stop` first, or restore on its Settings page");
    };

    let no_room = || format!("cannot copy {shown} to the data folder; check the free space");
    let mut copy = data_dir.scratch_file().with_context(no_room)?;
    io::copy(&mut backup, copy.as_file_mut()).with_context(no_room)?;
    drop(backup);
    restore::stage(data_dir, copy.into_temp_path())?;
    let kept = restore::finish(&lock)?;

    let client = Client::through(Claim::Ours(lock)).context("restored, but")?;
    let facts: InstanceFacts = client.get("/internal/instance")?;
    say(format_args!(
        "Restored {} events from {shown}.",
        facts.event_count
    ))?;
    if let Some(kept) = kept {
        say(format_args!(
            "What it replaced is kept as {}",
            kept.display()
        ))?;
    }
    report_missing_secrets(&facts)?;
    Ok(ExitCode::SUCCESS)
}
