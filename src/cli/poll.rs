//! `axiom poll`.

use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::client::{Client, segment};
use super::output::{plain, say};
use crate::app::desktop;
use crate::base::{DataDir, Shutdown};
use crate::event::SourceId;
use crate::sources::{PollLog, PollStatus, Progress, SourceHealth, SourceStatus};

const REFRESH_EVERY: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  axiom poll\n  axiom poll jira-prod")]
pub struct Args {
    /// A source's id; it is polled even if paused
    source: Option<SourceId>,
}

pub fn run(args: Args, data_dir: &DataDir) -> Result<ExitCode> {
    let client = Client::connect(data_dir)?;
    let mut has_failed = false;
    for id in chosen_ids(&client, args.source)? {
        let log = poll_with_progress(&client, &id)?;
        let outcome = format!("{id}: {}", log.message);
        match log.status {
            PollStatus::Success => say(outcome)?,
            PollStatus::Error => {
                has_failed = true;
                desktop::tell(format_args!("error: {}", plain(&outcome)));
            }
        }
        for line in log.detail.unwrap_or_default().lines() {
            desktop::tell(format_args!("  {}", plain(line)));
        }
    }
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn chosen_ids(client: &Client, named: Option<SourceId>) -> Result<Vec<SourceId>> {
    let sources: Vec<SourceHealth> = client.get("/api/v1/event-sources/health")?;
    ensure!(
        !sources.is_empty(),
        "there is no source yet; run `axiom` and connect one"
    );
    let is_polled = |it: &SourceHealth| it.source_type.is_polled();
    ensure!(
        sources.iter().any(is_polled),
        "there is nothing to poll, since programs send intake sources their events"
    );
    let all = sources
        .iter()
        .filter(|it| is_polled(it))
        .map(|it| it.id.as_str())
        .collect::<Vec<_>>()
        .join(", ");
    if let Some(id) = named {
        let exists = sources.iter().any(|it| it.id == id);
        ensure!(exists, "there is no source {id:?}; name one of {all}");
        return Ok(vec![id]);
    }
    let enabled: Vec<_> = sources
        .into_iter()
        .filter(|it| it.enabled && is_polled(it))
        .map(|it| it.id)
        .collect();
    ensure!(
        !enabled.is_empty(),
        "no source is enabled; name one of {all}"
    );
    Ok(enabled)
}

fn poll_with_progress(client: &Client, id: &str) -> Result<PollLog> {
    let path = format!("/api/v1/event-sources/{}", segment(id));
    let (spinner, finished) = (ProgressBar::new_spinner(), Shutdown::default());
    let log = thread::scope(|scope| {
        scope.spawn(|| {
            while !spinner.is_hidden() && finished.sleep(REFRESH_EVERY) {
                let status = client.get::<SourceStatus>(&format!("{path}/status"));
                if let Some(progress) = status.ok().and_then(|it| it.progress) {
                    spinner.set_message(format!("{id}: {}", describe(&progress)));
                    spinner.tick();
                }
            }
        });
        let log = client.post(&format!("{path}/poll"), &());
        finished.request();
        log
    });
    spinner.finish_and_clear();
    log
}

fn describe(progress: &Progress) -> String {
    let of_total = progress
        .total
        .map(|it| format!(" of {it}"))
        .unwrap_or_default();
    let (message, events) = (plain(&progress.message), progress.events_ingested);
    format!(
        "{message} ({}{of_total} read, {events} events)",
        progress.done
    )
}
