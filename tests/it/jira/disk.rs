//! A full or failing disk, imitated by limiting how far into any file the process may write.

use axiom::internals::simulator::Fault;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};

use super::crash::backlog;
use super::rig::{Rig, assert_mentions, is_search};
use crate::support::eventually;

fn limit_files(rig: &Rig, bytes: Option<u64>) {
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
    // Nothing can be read until the limit is in place.
    rig.jira
        .server()
        .fail(usize::MAX, Fault::Status(500), is_search);
    rig.change_source(json!({"enabled": true, "pollInterval": 1}));
    let store = rig.app.data_dir().join("axiom.redb");
    limit_files(&rig, Some(limit(store.metadata().unwrap().len())));
    rig.jira.server().clear_hooks();

    wait_for_health(&rig, "DEGRADED");
    let failed = rig.status();
    assert_mentions(failed["lastError"].as_str().unwrap(), &["disk"]);
    eventually("another try", || {
        (rig.status()["lastErrorAt"] != failed["lastErrorAt"]).then_some(())
    });
    assert_eq!(rig.status()["lastPolledAt"], Value::Null);

    limit_files(&rig, None);
    rig.wait_for_success();
    wait_for_health(&rig, "UP");
    rig.app.restart();
    rig.assert_true();
}

#[test]
fn on_a_full_disk_polling_waits_and_resumes_by_itself() {
    check_recovery(500, |size| size);
}

#[test]
fn on_a_disk_that_takes_no_write_polling_waits_and_resumes_by_itself() {
    check_recovery(30, |_| 0);
}
