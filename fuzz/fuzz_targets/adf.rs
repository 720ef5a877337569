//! The input is a document in Atlassian Document Format.

#![no_main]

use std::collections::HashSet;

use axiom::internals::sources::jira::adf::PlainText;
use axiom_fuzz::mutate_json;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|json: &[u8]| {
    if let Ok(document) = serde_json::from_slice(json) {
        let mentions = PlainText::from_json(document).mentions;
        let distinct: HashSet<_> = mentions.iter().filter(|it| !it.is_empty()).collect();
        assert_eq!(distinct.len(), mentions.len(), "{mentions:?}");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
