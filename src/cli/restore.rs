//! `axiom restore`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{io, panic};

use anyhow::{Context, Result, bail};

use super::client::Client;
use super::output::{count, say};
use super::status::report_missing_secrets;
use super::upgrade_bar::UpgradeBar;
use crate::api::system::InstanceFacts;
use crate::app::{Claim, restore};
use crate::base::DataDir;
use crate::service::backup::{self, PreparedRestore, StoreContents};
use crate::service::open_store;
use crate::store::{FORMAT_VERSION, format_of};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  axiom stop && axiom restore axiom-backup.redb && axiom")]
pub struct Args {
    /// A file that `axiom backup` or the Settings page wrote
    file: PathBuf,
    /// Only say what it would replace, and with what
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Args { file, dry_run }: Args, data_dir: &DataDir) -> Result<ExitCode> {
    let shown = file.display();
    let backup = File::open(&file).with_context(|| format!("cannot read {shown}"))?;
    backup::check(&file).with_context(|| format!("cannot restore {shown}"))?;
    // A dry run only reads, so it makes no data folder.
    let (elsewhere, stand_in);
    let data_dir = if dry_run && !data_dir.store_path().exists() {
        elsewhere = tempfile::tempdir()?;
        stand_in = DataDir::at(elsewhere.path())?;
        &stand_in
    } else {
        data_dir
    };
    data_dir.make()?;
    let Claim::Ours(lock) = Claim::wait(data_dir)? else {
        bail!("Axiom is running; run `axiom stop` first, or restore on its Settings page");
    };

    let PreparedRestore { id, contents } = prepare(backup, &file, data_dir)?;
    announce(&contents, data_dir)?;
    if dry_run {
        backup::discard(data_dir, id);
        say("Nothing was restored, as this is a dry run.")?;
        return Ok(ExitCode::SUCCESS);
    }
    backup::stage(data_dir, id)?;
    let replaced = restore::finish(&lock)?.and_then(|it| it.replaced_store);

    let client = Client::through(Claim::Ours(lock)).context("restored, but")?;
    let facts: InstanceFacts = client.get("/internal/instance")?;
    say(format_args!(
        "Restored {} events from {shown}.",
        facts.data.event_count
    ))?;
    if let Some(kept) = replaced {
        say(format_args!("What it replaced is kept as {kept}"))?;
    }
    report_missing_secrets(&facts.data)?;
    Ok(ExitCode::SUCCESS)
}

fn prepare(mut backup: File, path: &Path, data_dir: &DataDir) -> Result<PreparedRestore> {
    let shown = path.display();
    let no_room = || format!("cannot copy {shown} to the data folder; check the free space");
    let mut copy = data_dir.scratch_file().with_context(no_room)?;
    io::copy(&mut backup, copy.as_file_mut()).with_context(no_room)?;
    let bar = UpgradeBar::default();
    Ok(backup::prepare(data_dir, copy.into_temp_path(), &|it| {
        bar.show(it)
    })?)
}

fn announce(backup: &StoreContents, data_dir: &DataDir) -> io::Result<()> {
    say(format_args!("The backup holds {}.", describe(backup)))?;
    if data_dir.store_path().exists() {
        let present = describe_present(&data_dir.store_path());
        let present = present.as_deref().unwrap_or("a store that cannot be read");
        say(format_args!("It replaces {present}."))?;
    }
    if backup.retention_days > 0 {
        say(format_args!(
            "It keeps events for {}, and {} of its events are older. None is removed until you \
             agree to that retention, under Keep events in Settings.",
            count(backup.retention_days.into(), "day"),
            backup.overdue_events,
        ))?;
    }
    Ok(())
}

/// Damage is the usual reason for a restore, and redb may panic on a damaged page.
fn describe_present(path: &Path) -> Option<String> {
    // Opening an older store would upgrade it.
    if format_of(path).ok()?? < FORMAT_VERSION {
        return Some("the store of an earlier release".to_owned());
    }
    let read = || {
        let store = open_store(path, &drop).ok()?;
        StoreContents::of(&store.read().ok()?).ok()
    };
    panic::catch_unwind(read).ok()?.map(|it| describe(&it))
}

fn describe(contents: &StoreContents) -> String {
    let newest = contents
        .newest_event
        .map(|it| format!(" (the newest of {it})"));
    format!(
        "{}{}, {} and {}",
        count(contents.events, "event"),
        newest.unwrap_or_default(),
        count(contents.sources.len() as u64, "source"),
        count(contents.subscriptions.len() as u64, "subscription"),
    )
}
