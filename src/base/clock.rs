//! The one place that asks this machine for the time of day.

use std::time::SystemTime;

use crate::base::Timestamp;

pub fn now() -> Timestamp {
    let now = SystemTime::now().into();
    #[cfg(feature = "internals")]
    let now = as_a_test_has_set_it(now).unwrap_or(now);
    now
}

/// A test moves a running Axiom's clock by writing seconds, such as `+7200`, to this file.
#[cfg(feature = "internals")]
fn as_a_test_has_set_it(now: Timestamp) -> Option<Timestamp> {
    use std::{env, ffi::OsString, fs, sync::LazyLock};

    static FILE: LazyLock<Option<OsString>> = LazyLock::new(|| env::var_os("AXIOM_TEST_CLOCK"));
    let seconds: i64 = fs::read_to_string(FILE.as_ref()?).ok()?.parse().ok()?;
    Some(Timestamp::from_millis(now.as_millis() + seconds * 1000))
}
