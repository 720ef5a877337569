//! `axiom autostart`.

use std::process::ExitCode;

use anyhow::Result;

use super::output::say;
use crate::app::autostart;
use crate::base::DataDir;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  axiom autostart on\n  axiom --data-dir ~/work-axiom autostart off"
)]
pub struct Args {
    /// Left out, the present setting is shown
    setting: Option<Setting>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Setting {
    On,
    Off,
}

pub fn run(args: Args, data_dir: &DataDir) -> Result<ExitCode> {
    if let Some(setting) = args.setting {
        autostart::set_enabled(data_dir, setting == Setting::On)?;
    }
    say(if autostart::is_enabled(data_dir)? {
        "Autostart is on: Axiom starts at login, without opening a browser."
    } else {
        "Autostart is off."
    })?;
    Ok(ExitCode::SUCCESS)
}
