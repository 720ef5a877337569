//! `axiom stop`.

use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ureq::http::Method;

use super::client::Client;
use super::output::say;
use crate::app::Claim;
use crate::base::DataDir;

const PATIENCE: Duration = Duration::from_secs(60);
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub fn run(data_dir: &DataDir) -> Result<ExitCode> {
    let Some(instance) = Client::running_instance(data_dir)? else {
        say("Axiom is not running.")?;
        return Ok(ExitCode::SUCCESS);
    };
    Client::quick(&instance).send(Method::POST, "/api/v1/system/shutdown", &[], Vec::new())?;
    let asked = Instant::now();
    while !Claim::is_released_by(data_dir, instance.pid) {
        let pid = instance.pid;
        ensure!(
            asked.elapsed() < PATIENCE,
            "Axiom has not stopped; end process {pid}"
        );
        thread::sleep(LOOK_EVERY);
    }
    say("Axiom has stopped.")?;
    Ok(ExitCode::SUCCESS)
}
