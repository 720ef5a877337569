//! The simulated Jira site that Axiom and the peers all read.

use std::time::Instant;

use anyhow::{Result, ensure};
use axiom::internals::base::clock;
use axiom::internals::simulator::jira::{Archive, EMAIL, Jira, TOKEN};
use serde_json::{Value, json};

use crate::instance::Instance;

pub const SOURCE: &str = "big";

pub struct Site {
    pub jira: Jira,
    pub events: usize,
}

/// What reading a site took.
#[derive(Clone, Copy)]
pub struct Run {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub requests: usize,
}

impl Site {
    pub fn new(issues: usize) -> Result<Self> {
        let (mut world, events) = Archive::world(1, issues);
        world.quirks.old_search = true;
        Ok(Self {
            jira: Jira::serve(0, world)?,
            events,
        })
    }

    pub fn requests(&self) -> usize {
        self.jira.server().request_count()
    }

    pub fn source(&self) -> Value {
        json!({
            "id": SOURCE,
            "name": "Big",
            "sourceType": "jira",
            "baseUrl": self.jira.url(),
            "secretName": "TOKEN",
            "ingestFrom": clock::now() - Archive::AGE * 2,
            "configuration": {"projects": [Archive::PROJECT], "email": EMAIL},
        })
    }

    /// A new instance that has this site as a source, not yet polled.
    pub fn instance(&self) -> Result<Instance> {
        let instance = Instance::start()?;
        instance
            .process
            .post("/secrets", &json!({"name": "TOKEN", "value": TOKEN}))?;
        instance.process.post("/event-sources", &self.source())?;
        Ok(instance)
    }

    /// Polls once, which must store every event of the site, all of them valid.
    pub fn catch_up(&self, instance: &Instance) -> Result<Run> {
        let (began, requests_before) = (Instant::now(), self.requests());
        let log = instance.poll(SOURCE)?;
        let seconds = began.elapsed().as_secs_f64();
        let expected = format!("{} events ingested", self.events);
        ensure!(log["message"] == expected, "not {expected}: {log}");
        Ok(Run {
            seconds,
            peak_bytes: instance.process.memory("VmHWM")?,
            requests: self.requests() - requests_before,
        })
    }
}
