//! Whether the cost of delivering grows in step with the work, when 200 subscriptions take every event.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use axiom::internals::base::clock;
use axiom::internals::simulator::jira::Archive;
use axiom::internals::simulator::{Clock, Reply, Server};
use serde_json::json;

use crate::matching::instance_older_than;
use crate::site::Site;
use crate::table::{Row, Table, Target, time};

const SUBSCRIPTIONS: usize = 200;
const ISSUES: usize = 4;
const PATIENCE: Duration = Duration::from_mins(10);

pub fn measure(table: &mut Table) -> Result<()> {
    let ((few, small), (many, large)) = (deliver(ISSUES)?, deliver(ISSUES * 10)?);
    table.add(Row {
        measure: "CPU time for a webhook's delivery, with 200 subscriptions",
        axiom: format!("{} each for {many}", time(large)),
        beside: format!("{} each for {few}", time(small)),
        target: Target::Wanted("within 1.2 times", large <= 1.2 * small),
    });
    Ok(())
}

/// How many deliveries a site of that size makes, and the seconds of CPU time for each.
fn deliver(issues: usize) -> Result<(usize, f64)> {
    let site = Site::new(issues)?;
    let instance = instance_older_than(&site)?;
    let receiver = Server::start(Clock::default(), |_| Reply::empty(204))?;
    for number in 0..SUBSCRIPTIONS {
        let subscription = json!({
            "name": format!("Rule {number}"),
            "enabled": true,
            "processEventsFrom": clock::now() - Archive::AGE * 2,
            "routing": [{"type": "webhook", "url": receiver.url()}],
        });
        instance.process.post("/subscriptions", &subscription)?;
    }
    let (began, cpu_before) = (Instant::now(), instance.cpu_seconds()?);
    site.catch_up(&instance)?;
    let deliveries = site.events * SUBSCRIPTIONS;
    while receiver.request_count() < deliveries {
        ensure!(began.elapsed() < PATIENCE, "not all were delivered");
        thread::sleep(Duration::from_millis(20));
    }
    let cpu_seconds = instance.cpu_seconds()? - cpu_before;
    Ok((deliveries, cpu_seconds / deliveries as f64))
}
