//! The log: a file a day in the data folder, and warnings on stderr too.

use anyhow::{Context, Result};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::base::DataDir;

const FILES_KEPT: usize = 7;

pub fn start(data_dir: &DataDir) -> Result<()> {
    let folder = data_dir.logs_dir();
    let unwritable = || format!("cannot write logs in {}", folder.display());
    std::fs::create_dir_all(&folder).with_context(unwritable)?;
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("axiom")
        .filename_suffix("log")
        .max_log_files(FILES_KEPT)
        .build(&folder)
        .with_context(unwritable)?;
    let to_files = fmt::layer().with_ansi(false).log_internal_errors(false);
    let to_stderr = fmt::layer().with_ansi(false).log_internal_errors(false);
    let to_stderr = to_stderr.with_target(false).with_writer(std::io::stderr);
    // rskafka logs each connection, and each failure that the ledger holds already.
    let wanted = Targets::new()
        .with_default(LevelFilter::INFO)
        .with_target("rskafka", LevelFilter::OFF);
    tracing_subscriber::registry()
        .with(wanted)
        .with(to_files.with_writer(files).with_filter(LevelFilter::INFO))
        .with(to_stderr.with_filter(LevelFilter::WARN))
        .try_init()?;
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
