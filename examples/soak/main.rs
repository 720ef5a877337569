//! Runs the real binary against both simulators, with faults, retention and deliveries, and fails
//! unless its memory, threads and open files stay flat and it stored and delivered the truth.
//!
//! `cargo run --example soak -- target/release/axiom [MINUTES]`, on Linux.

mod instance;
#[path = "../../benches/support/process.rs"]
mod process;
mod receiver;
mod services;
mod usage;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use axiom::internals::base::clock;
use axiom::internals::event::Timestamp;
use axiom::internals::simulator::Clock;
use axiom::internals::simulator::jira::{self, Jira};
use clap::Parser;
use serde_json::{Value, json};

use instance::Instance;
use receiver::Receiver;
use services::{SOURCES, Services};
use usage::Usage;

const WITNESS: &str = "quiet";
const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_hours(24);
const SAMPLE_EVERY_SECONDS: u64 = 5;
const PURGE_EVERY_SECONDS: u64 = 30;
/// Longer than any outage here, so that no event is too old to keep when it is first seen.
const SHORTEST_RETENTION: Duration = Duration::from_secs(150);

#[derive(Parser)]
struct Arguments {
    binary: PathBuf,
    #[arg(default_value_t = 20, value_parser = clap::value_parser!(u64).range(4..))]
    minutes: u64,
}

fn main() -> anyhow::Result<()> {
    let Arguments { binary, minutes } = Arguments::parse();
    let length = Duration::from_mins(minutes);
    // Retention counts in days. With the services nearly a day behind, it bites within minutes.
    let retained = (length / 5).max(SHORTEST_RETENTION);
    let mut services = Services::start(DAY - retained)?;
    let receiver = Receiver::start()?;
    let instance = Instance::start(&binary)?;
    services.connect(&instance)?;
    let _witness = confirm_the_time(&instance)?;
    subscribe(&instance, &receiver)?;

    let mut samples = Vec::new();
    let began = Instant::now();
    for second in 0..length.as_secs() {
        thread::sleep((began + SECOND * second as u32).saturating_duration_since(Instant::now()));
        services.live_a_second();
        if second % PURGE_EVERY_SECONDS == 0 {
            purge(&instance)?;
        }
        if second % SAMPLE_EVERY_SECONDS == 0 {
            samples.push(Usage::of(&instance)?);
            instance.process.get("/stream/events")?;
            instance.process.get("/event-sources/health")?;
        }
    }

    services.settle(&instance)?;
    let mut problems = usage::report(&samples);
    problems.extend(check_events(&instance, &services, &receiver)?);
    problems.iter().take(40).for_each(|it| println!("{it}"));
    ensure!(problems.is_empty(), "{} problems", problems.len());
    println!("Usage stayed flat, and the store and the deliveries equal the truth.");
    Ok(())
}

/// Retention counts by a server's clock, so one quiet site has the right time.
fn confirm_the_time(instance: &Instance) -> anyhow::Result<Jira> {
    let site = Jira::start(Clock::default())?;
    site.world().add_project("QUIET", "Quiet");
    let source = json!({
        "id": WITNESS, "name": WITNESS, "sourceType": "jira", "baseUrl": site.url(),
        "secretName": "JIRA", "configuration": {"projects": ["QUIET"], "email": jira::EMAIL},
    });
    instance.process.post("/event-sources", &source)?;
    Ok(site)
}

/// Every event goes to the webhook, and each closing also to a command and an archive.
fn subscribe(instance: &Instance, receiver: &Receiver) -> anyhow::Result<()> {
    let webhook = json!([{"type": "webhook", "url": receiver.url()}]);
    let local = json!([
        {"type": "command", "argv": ["cat"]},
        {"type": "archive", "path": instance.scratch("closed.jsonl")},
    ]);
    for (name, filter, routing) in [
        ("All", "", webhook),
        ("Closed", "event.type == 'issue.closed'", local),
    ] {
        let subscription =
            json!({"name": name, "enabled": true, "filterExpression": filter, "routing": routing});
        instance.process.post("/subscriptions", &subscription)?;
    }
    Ok(())
}

/// Saving the retention applies it.
fn purge(instance: &Instance) -> anyhow::Result<Value> {
    instance
        .process
        .post(&format!("/event-sources/{WITNESS}/poll"), &json!({}))?;
    let retention = json!({"eventRetentionDays": 1});
    instance.process.put("/system/retention", &retention)
}

fn check_events(
    instance: &Instance,
    services: &Services,
    receiver: &Receiver,
) -> anyhow::Result<Vec<String>> {
    let mut produced = 0;
    for source in SOURCES {
        let status = instance
            .process
            .get(&format!("/event-sources/{source}/status"))?;
        produced += status["totalEventsProduced"].as_u64().unwrap_or(0) as usize;
    }
    wait_for("the last deliveries", || {
        Ok(receiver.events().len() >= produced)
    })?;
    let delivered = receiver.events();
    let mut problems = services.differences(&delivered);

    // The deliveries are now known to be right, so the store is held against them.
    let surely_purged = clock::now() - DAY - SECOND;
    purge(instance)?;
    let surely_kept = clock::now() - DAY;
    let stored = instance.list("/stream/events")?;
    for event in &stored {
        if !delivered.contains(event) {
            problems.push(format!("{} was not delivered", event["sourceEventId"]));
        } else if time_of(event)? < surely_purged {
            problems.push(format!("{} was not purged", event["sourceEventId"]));
        }
    }
    for event in &delivered {
        let id = &event["sourceEventId"];
        if time_of(event)? >= surely_kept && !stored.contains(event) {
            problems.push(format!("{id} is not in the store"));
        }
        if let Some(errors) = event.get("validationErrors") {
            problems.push(format!("{id} is invalid: {errors}"));
        }
    }

    let closed = delivered.iter().filter(|it| it["type"] == "issue.closed");
    let archive = std::fs::read_to_string(instance.scratch("closed.jsonl"))?;
    let (closed, archived) = (closed.count(), archive.lines().count());
    if closed != archived {
        problems.push(format!("{archived} of {closed} closings were archived"));
    }
    let (polls, failed_polls) = count_polls(instance)?;
    println!(
        "{produced} events, {} of them purged; {polls} polls, {failed_polls} of them failed; \
         {} refused webhook calls; {archived} commands run",
        produced - stored.len(),
        receiver.refusals(),
    );
    if failed_polls == 0 || receiver.refusals() == 0 || stored.is_empty() {
        problems.push("The run was too quiet to show anything.".to_owned());
    }
    Ok(problems)
}

fn count_polls(instance: &Instance) -> anyhow::Result<(usize, usize)> {
    let mut logs = Vec::new();
    for source in SOURCES {
        logs.extend(instance.list(&format!("/event-sources/{source}/logs"))?);
    }
    let failed = logs.iter().filter(|log| log["status"] == "error");
    Ok((logs.len(), failed.count()))
}

fn time_of(event: &Value) -> anyhow::Result<Timestamp> {
    Ok(serde_json::from_value(event["timestamp"].clone())?)
}

fn wait_for(what: &str, mut is_there: impl FnMut() -> anyhow::Result<bool>) -> anyhow::Result<()> {
    for _ in 0..600 {
        if is_there()? {
            return Ok(());
        }
        thread::sleep(SECOND / 5);
    }
    bail!("gave up waiting for {what}")
}
