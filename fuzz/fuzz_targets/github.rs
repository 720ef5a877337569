//! The input is a repository with its replies, in the form that `events_from_json` describes.

#![no_main]

use axiom::internals::sources::github::normalize::events_from_json;
use axiom_fuzz::{check_an_event, mutate_json};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|json: &[u8]| {
    if let Ok(events) = events_from_json(json) {
        check_an_event(events, json.len());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
