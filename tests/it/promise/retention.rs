//! Retention removes nothing that has not been dealt with.

use serde_json::json;

use super::{DAY_SECONDS, Scene, texts};
use crate::jira::rig::{DAY, HOUR};
use crate::routing::Api;
use crate::routing::receiver::Receiver;

#[test]
fn what_happened_while_axiom_was_off_is_routed_before_it_is_removed() {
    let (mut scene, (receiver, is_up)) = (Scene::new(), Receiver::switched());
    let id = scene
        .rig
        .app
        .subscribe(json!({"routing": [receiver.route()]}));
    scene.keep_days(7);
    scene.rig.app.stop();
    let days = Vec::from_iter((1..=13).map(|day| format!("Day {day}")));
    for day in &days {
        scene.pass(DAY);
        scene.comment(day);
    }
    scene.pass(DAY + HOUR);
    scene.rig.app.restart();
    scene.keep_days(7);
    assert_eq!(scene.rig.poll(), 13);
    scene.keep_days(7);
    assert_eq!(scene.stored(), days);

    let failed = scene.rig.app.wait_for(id, 1, "failed").remove(0);
    *is_up.lock() = true;
    scene.rig.app.retry(&failed).expect(200);
    assert_eq!(texts(&receiver.wait_for(14))[1..], days);
    scene.rig.app.wait_for(id, 0, "pending");
    scene.keep_days(7);
    assert_eq!(scene.stored(), days[7..]);
    assert_eq!(scene.rig.sweep(), 0);
    scene.rig.assert_verify_agrees();
}

#[test]
fn a_jump_that_no_server_confirms_removes_nothing_and_moves_no_cut_off() {
    let mut scene = Scene::new();
    scene.comment("Before");
    scene.rig.poll();
    scene.keep_days(90);
    scene.set_clock_error(365 * DAY_SECONDS);
    scene.rig.app.restart();
    scene.keep_days(90);
    scene.comment("During");
    scene.rig.poll();
    scene.keep_days(90);
    assert_eq!(scene.stored(), ["Before", "During"]);
    assert!(scene.rig.app.read("/system/retention")["countedUntil"].is_string());

    scene.set_clock_error(0);
    scene.rig.app.restart();
    scene.comment("After");
    scene.rig.poll();
    assert_eq!(scene.stored(), ["Before", "During", "After"]);
}

#[test]
fn a_server_whose_clock_is_far_ahead_removes_nothing_either() {
    let mut scene = Scene::new();
    scene.comment("Kept");
    scene.rig.poll();
    scene.error_seconds = -365 * DAY_SECONDS;
    scene.pass(DAY * 365);
    scene.rig.poll();
    scene.keep_days(90);
    assert_eq!(scene.stored(), ["Kept"]);
}

#[test]
fn a_replay_keeps_its_events_until_they_are_delivered() {
    let (scene, receiver) = (Scene::new(), Receiver::accepting());
    let since = scene.rig.clock().now();
    let all = Vec::from_iter((0..30).map(|it| it.to_string()));
    all.iter().for_each(|it| scene.comment(it));
    scene.pass(DAY * 3);
    scene.rig.poll();
    let app = &scene.rig.app;
    let waiting =
        json!({"enabled": false, "processEventsFrom": since, "routing": [receiver.route()]});
    let id = app.subscribe(waiting);
    scene.keep_days(1);
    assert_eq!(scene.stored(), all);

    app.edit(id, json!({"enabled": true}));
    app.wait_for(id, all.len(), "completed");
    assert_eq!(texts(&receiver.requests()), all);
    scene.keep_days(1);
    assert_eq!(scene.rig.stored_count(), 0);
}

#[test]
fn a_restore_removes_nothing_until_the_retention_is_saved_again() {
    let mut scene = Scene::new();
    scene.comment("Old");
    scene.rig.poll();
    scene.keep_days(7);
    let backup = scene.back_up();
    scene.pass(DAY * 30);
    scene.restore(&backup);
    scene.rig.poll();
    scene.rig.app.restart();
    assert_eq!(
        scene.rig.app.read("/system/retention"),
        json!({"eventRetentionDays": 7, "onHold": true, "overdueCount": 1})
    );
    assert_eq!(scene.stored(), ["Old"]);
    scene.keep_days(7);
    assert_eq!(scene.rig.stored_count(), 0);
}

#[test]
fn history_that_is_past_its_age_is_not_read() {
    let mut scene = Scene::without_source();
    scene.comment("Too old");
    scene.pass(DAY * 10);
    scene.comment("Recent");
    scene.pass(DAY);
    scene.keep_days(7);
    scene.rig.add_source(json!({}));
    assert_eq!(scene.rig.poll(), 1);
    assert_eq!(scene.stored(), ["Recent"]);
    scene.rig.assert_verify_agrees();
}
