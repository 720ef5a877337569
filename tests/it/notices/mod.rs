//! Axiom's own notices. `promise::notices` has those that need a clock, a kill or a restore.

mod deliveries;
mod outage;
mod secrets;
mod visibility;

use axiom::internals::event::{Notice, Payload, SecretExpiringPayload, Summary, Timestamp};
use serde_json::Value;

use crate::routing::Api;
use crate::schemas::assert_valid_event;
use crate::support::eventually;

/// Each validated, oldest first.
pub fn notices(axiom: &impl Api) -> Vec<Value> {
    let page = axiom.read("/stream/events?filterEventSourceId=system&limit=500");
    let notices = page["items"].as_array().unwrap();
    notices.iter().for_each(assert_valid_event);
    notices.iter().rev().cloned().collect()
}

/// All notices, once there are at least `count`.
#[track_caller]
pub fn wait_for_notices(axiom: &impl Api, count: usize) -> Vec<Value> {
    eventually("notices", || {
        Some(notices(axiom)).filter(|it| it.len() >= count)
    })
}

pub fn sentences(notices: &[Value]) -> Vec<String> {
    let sentence = |it: &Value| Summary::of(it.to_string().as_bytes()).sentence;
    notices.iter().map(sentence).collect()
}

/// A `secret.expiring` whose `sourceEventId` is `name`.
fn notice(name: &str) -> Notice {
    Notice {
        id: name.to_owned(),
        subject_url: "urn:axiom:secret:1".to_owned(),
        payload: Payload::SecretExpiring(SecretExpiringPayload {
            secret_name: "CHAT_KEY".to_owned(),
            expires_on: Timestamp::MAX,
            days_left: 7,
        }),
    }
}
