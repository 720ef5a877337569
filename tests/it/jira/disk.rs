//! A full or failing disk, imitated by limiting how far into any file the process may write.

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};

use super::crash::backlog;
use super::rig::{Rig, assert_mentions, is_search};
use crate::support::eventually;

pub fn limit_files(rig: &Rig, bytes: Option<u64>) {
    let usual = getrlimit(Resource::Fsize);
    let limit = Rlimit {
        current: bytes.or(usual.current),
        ..usual
    };
    let pid = Pid::from_raw(rig.app.pid() as i32).unwrap();
    prlimit(Some(pid), Resource::Fsize, limit).unwrap();
}

fn wait_for_health(rig: &Rig, status: &str) {
    eventually(status, || {
        (rig.app.get("/system/health").json["status"] == status).then_some(())
    });
}

/// `limit` is given the store's size before the catch-up.
fn check_recovery(issues: u32, limit: fn(u64) -> u64) {
    let mut rig = backlog(issues);
    rig.world().quirks.page_cap = 100;
    let held = rig.hold_next(is_search);
    rig.change_source(json!({"enabled": true, "pollInterval": 1}));
    held.wait_for_arrival();
    let store = rig.app.data_dir().join("axiom.redb");
    limit_files(&rig, Some(limit(store.metadata().unwrap().len())));
    drop(held);

    // A read that meets the store being opened again may fail, and is then tried once more.
    let failure_after = |earlier: &Value| {
        eventually("a failed poll", || {
            let status = rig.app.get(&rig.path("/status")).json;
            let at = &status["lastErrorAt"];
            (at.is_string() && at != earlier).then(|| status.clone())
        })
    };
    let first = failure_after(&Value::Null);
    assert_mentions(first["lastError"].as_str().unwrap(), &["disk"]);
    wait_for_health(&rig, "DEGRADED");
    let second = failure_after(&first["lastErrorAt"]);
    assert_eq!(second["lastPolledAt"], Value::Null);

    limit_files(&rig, None);
    rig.wait_for_success();
    wait_for_health(&rig, "UP");
    rig.app.restart();
    rig.assert_true();
}

#[test]
fn on_a_full_disk_polling_waits_and_resumes_by_itself() {
    check_recovery(300, |size| size);
}

#[test]
fn on_a_disk_that_takes_no_write_polling_waits_and_resumes_by_itself() {
    check_recovery(30, |_| 0);
}
