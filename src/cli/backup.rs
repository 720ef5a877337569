//! `axiom backup`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use ureq::http::Method;

use super::client::Client;
use super::output::say;
use crate::base::{DataDir, private_file};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  axiom backup ~/Documents/axiom-backup.redb")]
pub struct Args {
    /// Where to write it. A file of that name is replaced once the backup is whole
    file: PathBuf,
}

pub fn run(Args { file }: Args, data_dir: &DataDir) -> Result<ExitCode> {
    let shown = file.display();
    ensure!(
        !file.is_dir(),
        "{shown} is a folder; name a file, such as axiom-backup.redb"
    );
    ensure!(
        !data_dir.owns(&file) && (file.is_file() || !file.exists()),
        "a backup must not replace {shown}; choose another name"
    );
    let unwritable = || format!("cannot write {shown}; check its folder and the free space");
    let mut partial = private_file::create_beside(&file).with_context(unwritable)?;
    let client = Client::connect(data_dir)?;
    let mut backup = client.send(Method::POST, "/api/v1/system/backup", &[], Vec::new())?;
    let bytes = io::copy(&mut backup, &mut partial).with_context(unwritable)?;
    partial.as_file().sync_all().with_context(unwritable)?;
    private_file::put_in_place(partial.into_temp_path(), &file).with_context(unwritable)?;
    say(format_args!(
        "Wrote {shown} ({}). It holds no secrets.",
        DecimalBytes(bytes)
    ))?;
    Ok(ExitCode::SUCCESS)
}
