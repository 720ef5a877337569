use std::time::Duration;

use axiom::internals::base::{DataDir, clock};
use axiom::internals::event::Timestamp;
use axiom::internals::routing::{SubscriptionId, tables};
use axiom::internals::service::Service;
use serde_json::json;

use super::assert_says;
use crate::routing::rig::{self, Rig};
use crate::support::{TestApp, eventually, request};

#[test]
fn it_names_the_version_and_the_time_and_is_down_without_its_store() {
    let rig = Rig::paused();
    let url = format!("{}/api/v1/system/health", rig.url);
    let health = || request("GET", &url, &[], b"").unwrap().expect(200);

    let before = clock::now();
    let mut sound = health();
    assert_eq!(sound["status"], "UP");
    assert_eq!(sound["version"], env!("CARGO_PKG_VERSION"));
    let timestamp: Timestamp = serde_json::from_value(sound["timestamp"].take()).unwrap();
    assert!((before..=clock::now()).contains(&timestamp));

    rig.app.store.close().unwrap();
    assert_eq!(health()["status"], "DOWN");
}

#[cfg(unix)]
#[test]
fn a_store_that_is_deleted_or_replaced_fails_polls_and_can_still_be_backed_up() {
    use std::fs;

    let ways: [fn(&TestApp); 3] = [
        |app| fs::remove_dir_all(app.data_dir()).unwrap(),
        |app| fs::remove_file(app.data_dir().join("axiom.redb")).unwrap(),
        |app| {
            fs::write(app.scratch("other"), "another file").unwrap();
            fs::rename(app.scratch("other"), app.data_dir().join("axiom.redb")).unwrap();
        },
    ];
    for lose in ways {
        let rig = crate::jira::rig::Rig::new();
        rig.create("Stored in time");
        rig.poll();
        lose(&rig.app);
        assert_eq!(rig.app.get("/system/health").expect(200)["status"], "DOWN");
        assert_eq!(
            rig.app.get("/internal/troubles").expect(200)["isStoreGone"],
            true
        );
        assert_says(&rig.failed_poll(), "was deleted or replaced");
        let refused = rig.app.post("/subscriptions", json!({"name": "Lost"}));
        assert_says(&refused.error(500), "was deleted or replaced");

        let rescued = rig.app.send("POST", "/system/backup", b"").bytes;
        let preview = TestApp::start().send("POST", "/internal/restores", &rescued);
        assert_eq!(preview.expect(201)["backup"]["events"], 1);
    }
}

#[test]
fn deliveries_that_have_failed_for_minutes_show_in_health_status_and_doctor() {
    let mut app = TestApp::start();
    let routing = json!([{"type": "webhook", "url": "http://127.0.0.1:1/"}]);
    let subscription = json!({"name": "Hook", "enabled": true, "routing": routing});
    app.post("/subscriptions", subscription).expect(201);
    let while_stopped = |app: &mut TestApp, work: &dyn Fn(&Service)| {
        app.stop();
        let service = Service::open(DataDir::at(app.data_dir()).unwrap(), &drop).unwrap();
        work(&service);
        service.stop();
        app.restart();
    };
    while_stopped(&mut app, &|it| {
        rig::store(it, [rig::event("a")], Timestamp::MIN)
    });
    eventually("a failure", || {
        app.get("/internal/subscriptions/health").json[0]["failingSince"]
            .as_str()
            .map(drop)
    });
    while_stopped(&mut app, &|service| {
        let id = SubscriptionId(1);
        let mut tally = tables::tally(&service.store.read().unwrap(), id).unwrap();
        tally.failing_since = Some(clock::now() - Duration::from_mins(10));
        service.store.write(|it| tally.save(it, id)).unwrap();
    });
    let status = app.cli(&["status"]);
    assert_says(status.expect(0), "Health: DEGRADED");
    assert_says(&status.stdout, "Subscription Hook: failing since");
    assert_says(
        app.cli(&["doctor"]).expect(1),
        "PROBLEM  deliveries of subscription 1: failing since",
    );
}
