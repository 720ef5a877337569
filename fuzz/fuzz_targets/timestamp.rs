//! The input is a timestamp as a source or a user writes it.

#![no_main]

use axiom::internals::event::Timestamp;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    if let Ok(instant) = text.parse::<Timestamp>() {
        let written = instant.to_string();
        let form = written.replace(|it: char| it.is_ascii_digit(), "0");
        assert!(
            matches!(&*form, "0000-00-00T00:00:00Z" | "0000-00-00T00:00:00.000Z"),
            "{written}"
        );
        assert_eq!(written.parse::<Timestamp>().unwrap(), instant);
    }
});
