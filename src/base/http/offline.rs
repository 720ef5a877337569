//! Telling a computer without a network from a server that is down.

use std::io::{self, ErrorKind};

use ureq::Timeout;

/// Whether a request failed as all do on such a computer. So does one to a misspelt host.
pub fn seems_offline(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::HostNotFound | ureq::Error::Timeout(Timeout::Resolve) => true,
        ureq::Error::Io(error) => {
            matches!(
                error.kind(),
                ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown
            ) || is_failed_lookup(error)
        }
        _ => false,
    }
}

/// The standard library gives a failed name lookup no kind of its own.
fn is_failed_lookup(error: &io::Error) -> bool {
    const WINSOCK_LOOKUP_ERRORS: std::ops::RangeInclusive<i32> = 11_001..=11_004;
    match error.raw_os_error() {
        Some(code) => WINSOCK_LOOKUP_ERRORS.contains(&code),
        None => error.to_string().contains("failed to lookup address"),
    }
}
