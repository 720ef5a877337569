//! The input is one issue as Jira's search returns it, with its changelog and comments.

#![no_main]

use axiom::internals::sources::jira::events_from_json;
use axiom_fuzz::{check_an_event, mutate_json};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const EXTRA_FIELDS: &[&str] = &["customfield_16", "duedate", "versions"];

fuzz_target!(|json: &str| {
    if let Ok(events) = events_from_json(json, EXTRA_FIELDS) {
        check_an_event(events, json.len());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
