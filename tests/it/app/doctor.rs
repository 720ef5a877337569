use std::net::TcpListener;

use axiom::internals::simulator::jira::EMAIL;
use serde_json::json;

use super::assert_says;
use crate::jira::rig::{HOUR, Rig};
use crate::support::TestApp;

#[test]
fn a_sound_instance_passes_running_or_not() {
    let mut rig = Rig::with(json!({"enabled": true}));
    rig.wait_for_success();
    let running = rig.app.cli(&["doctor"]).stdout;
    rig.app.stop();
    let stopped = rig.app.cli(&["doctor"]).stdout;
    assert_says(&stopped, "every page is sound");
    for subject in ["data folder", "store", "clock", "proxy", "jira source site"] {
        assert_says(&running, &format!("ok       {subject}: "));
        assert_says(&stopped, &format!("ok       {subject}: "));
    }
    assert_says(&stopped, "disk space: ");
}

#[test]
fn each_problem_has_a_fix_and_nothing_private_is_shown() {
    let mut rig = Rig::new();
    rig.clock().advance(HOUR);
    rig.change_source(json!({"enabled": true}));
    rig.wait_for_success();
    rig.save_token("an-expired-token");
    rig.app.stop();
    let home = rig.app.data_dir().parent().unwrap().display().to_string();
    rig.app.env = vec![("HOME".into(), home.clone())];

    let ran = rig.app.cli(&["doctor"]);
    let report = ran.expect(1);
    assert_says(
        report,
        "s behind that of site\n         fix: Turn on automatic",
    );
    assert_says(
        report,
        "PROBLEM  jira source site: it cannot be polled\n         fix: ",
    );
    for private in [
        "an-expired-token",
        EMAIL,
        &rig.app.token,
        &rig.jira.url(),
        &home,
    ] {
        assert!(!report.contains(private), "{private} is in:\n{report}");
    }
}

#[test]
fn a_proxy_is_tried_but_not_shown() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut app = TestApp::stopped();
    for (address, expected) in [
        (
            format!("http://ana:hunter2@{}", proxy.local_addr().unwrap()),
            "ok       proxy: the one in HTTPS_PROXY answers",
        ),
        (
            "hunter2 is no address".to_owned(),
            "PROBLEM  proxy: HTTPS_PROXY is no proxy's address",
        ),
    ] {
        app.env = vec![("HTTPS_PROXY".into(), address)];
        let report = app.cli(&["doctor"]).stdout;
        assert_says(&report, expected);
        assert!(!report.contains("hunter2"));
    }
}
