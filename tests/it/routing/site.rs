//! A simulated Jira site as the source of an instance.

use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::simulator::Clock;
use axiom::internals::simulator::jira::catalog::ANA;
use axiom::internals::simulator::jira::{EMAIL, Jira, TOKEN};
use serde_json::json;

use super::Api;
use super::rig::SOURCE;

pub const DAY: Duration = Duration::from_hours(24);

/// A site with the project `WEB`, and a source that is polled only when asked.
pub fn add_jira(axiom: &impl Api) -> Jira {
    let jira = Jira::start(Clock::default()).unwrap();
    jira.world().add_project("WEB", "Web");
    axiom.add_secret("JIRA", TOKEN);
    let source = json!({
        "id": SOURCE, "name": "Jira", "sourceType": "jira", "baseUrl": jira.url(),
        "secretName": "JIRA", "configuration": {"projects": ["WEB"], "email": EMAIL},
        "ingestFrom": clock::now() - DAY * 30,
    });
    axiom.call("POST", "/event-sources", source).expect(201);
    jira
}

#[track_caller]
pub fn poll(axiom: &impl Api, expected_events: usize) {
    let log = axiom
        .call("POST", &format!("/event-sources/{SOURCE}/poll"), json!({}))
        .expect(200);
    assert_eq!(log["eventsIngested"], expected_events, "{log}");
}

/// Stores one new event.
#[track_caller]
pub fn create_issue(axiom: &impl Api, jira: &Jira) {
    jira.world().create("WEB", ANA, "New");
    poll(axiom, 1);
}
