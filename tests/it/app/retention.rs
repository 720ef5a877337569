use std::time::Duration;

use axiom::internals::store::{RetentionSetting, Store};
use serde_json::json;

use super::assert_says;
use crate::jira::rig::{DAY, Rig};
use crate::support::{TestApp, eventually};

fn keep(app: &TestApp, days: u32) {
    let setting = json!({"eventRetentionDays": days});
    assert_eq!(
        app.put("/system/retention", setting.clone()).expect(200),
        setting
    );
}

fn with_old_and_new() -> (Rig, Vec<u64>) {
    let rig = Rig::new();
    let old = rig.create_old(3, DAY * 20);
    rig.create("New");
    assert_eq!(rig.poll(), 4);
    (rig, old)
}

#[test]
fn purged_events_do_not_come_back() {
    let (mut rig, old) = with_old_and_new();
    assert_eq!(
        rig.app.get("/system/retention").expect(200),
        json!({"eventRetentionDays": 0})
    );
    keep(&rig.app, u32::MAX);
    assert_eq!(rig.stored_count(), 4);
    keep(&rig.app, 7);
    assert_eq!(rig.stored_count(), 1);

    keep(&rig.app, 0);
    rig.change_source(json!({"ingestFrom": rig.clock().now() - DAY * 90}));
    rig.clock().advance(Duration::from_secs(1));
    rig.comment(old[0], "Its whole history is read again");
    assert_eq!(rig.sweep(), 1);
    assert_eq!(rig.stored_count(), 2);
}

#[test]
fn the_saved_setting_is_applied_without_being_asked() {
    let (mut rig, _) = with_old_and_new();
    rig.app.stop();
    let store = Store::open(rig.app.data_dir().join("axiom.redb")).unwrap();
    let setting = RetentionSetting {
        event_retention_days: 7,
        is_on_hold: false,
    };
    store.write(|it| setting.save(it)).unwrap();
    store.close().unwrap();
    rig.app.restart();
    eventually("the purge", || (rig.stored_count() == 1).then_some(()));
}

#[test]
fn a_bad_setting_is_refused() {
    let app = TestApp::start();
    for days in [json!(-1), json!(1.5), json!("7"), json!(null)] {
        let refusal = app
            .put("/system/retention", json!({"eventRetentionDays": days}))
            .error(400);
        assert_says(&refusal, "eventRetentionDays");
    }
    assert_says(
        &app.put("/system/retention", json!({})).error(400),
        "eventRetentionDays",
    );
}
