//! A wrong clock silences nothing.

use axiom::internals::simulator::Reply;
use serde_json::json;

use super::{DAY_SECONDS, HOUR_SECONDS, Scene, texts};
use crate::jira::rig::{DAY, MINUTE};
use crate::routing::Api;
use crate::routing::receiver::Receiver;

/// How wrong the clock is at the creation, and afterwards.
const ERRORS: [(i64, i64); 5] = [
    (2 * HOUR_SECONDS, 0),
    (0, -2 * HOUR_SECONDS),
    (365 * DAY_SECONDS, 0),
    (0, 2 * HOUR_SECONDS),
    (-2 * HOUR_SECONDS, 0),
];

#[test]
fn a_subscription_fires_whatever_the_clock_does_around_its_creation() {
    for (then, afterwards) in ERRORS {
        for is_polled_between in [false, true] {
            let (mut scene, receiver) = (Scene::new(), Receiver::accepting());
            scene.set_clock_error(then);
            scene
                .rig
                .app
                .subscribe(json!({"routing": [receiver.route()]}));
            if is_polled_between {
                scene.rig.poll();
            }
            scene.set_clock_error(afterwards);
            for text in ["soon", "later"] {
                scene.pass(MINUTE * 3);
                scene.comment(text);
                assert_eq!(scene.rig.poll(), 1);
            }
            assert_eq!(
                texts(&receiver.wait_for(2)),
                ["soon", "later"],
                "{then} {afterwards}"
            );
        }
    }
}

#[test]
fn one_that_was_made_while_the_clock_was_far_ahead_misses_nothing_of_a_long_sleep() {
    for is_source_added_later in [false, true] {
        let (mut scene, receiver) = (Scene::without_source(), Receiver::accepting());
        if !is_source_added_later {
            scene.rig.add_source(json!({"ingestFrom": null}));
            scene.rig.poll();
        }
        scene.set_clock_error(365 * DAY_SECONDS);
        scene
            .rig
            .app
            .subscribe(json!({"routing": [receiver.route()]}));
        scene.set_clock_error(0);
        if is_source_added_later {
            scene.rig.add_source(json!({"ingestFrom": null}));
        }
        scene.pass(MINUTE);
        scene.comment("While asleep");
        scene.pass(DAY * 14);
        scene.rig.poll();
        assert_eq!(texts(&receiver.wait_for(1)), ["While asleep"]);
    }
}

#[test]
fn a_source_reads_and_routes_whatever_the_clock_does_around_its_creation() {
    for (then, afterwards) in ERRORS {
        let (mut scene, receiver) = (Scene::without_source(), Receiver::accepting());
        scene.set_clock_error(then);
        scene
            .rig
            .app
            .subscribe(json!({"routing": [receiver.route()]}));
        scene.rig.add_source(json!({"ingestFrom": null}));
        scene.set_clock_error(afterwards);
        scene.pass(MINUTE * 3);
        scene.comment("before the first poll");
        scene.pass(MINUTE * 3);
        assert_eq!(scene.rig.poll(), 1, "{then} {afterwards}");
        assert_eq!(texts(&receiver.wait_for(1)), ["before the first poll"]);
    }
}

#[test]
fn a_wait_that_began_while_the_clock_was_ahead_is_no_longer_for_it() {
    for status in [500, 429] {
        let mut scene = Scene::new();
        let (accept, accepts) = crossbeam_channel::unbounded::<()>();
        let receiver = Receiver::answering(move |_| match accepts.is_empty() {
            true => Reply::empty(status).with_header("Retry-After", 2),
            false => Reply::empty(204),
        });
        let id = scene
            .rig
            .app
            .subscribe(json!({"routing": [receiver.route()]}));
        scene.rig.poll();
        scene.set_clock_error(30 * DAY_SECONDS);
        scene.comment("One");
        scene.rig.create("Two");
        scene.rig.poll();
        receiver.wait_for(1);
        scene.rig.app.stop();
        scene.set_clock_error(0);
        accept.send(()).unwrap();
        scene.rig.app.restart();
        scene.rig.app.wait_for(id, 2, "completed");
    }
}

#[test]
fn a_poll_from_when_the_clock_was_ahead_does_not_pass_for_the_latest() {
    let mut scene = Scene::new();
    scene.set_clock_error(DAY_SECONDS);
    scene.rig.poll();
    scene.set_clock_error(0);
    let latest = scene.rig.try_poll();
    assert_eq!(
        scene.rig.app.read(&scene.rig.path("/logs"))["items"][0],
        latest
    );
}

#[test]
fn deliveries_that_fail_for_minutes_degrade_the_health_whatever_the_cause() {
    let (scene, (receiver, is_up)) = (Scene::new(), Receiver::switched());
    let app = &scene.rig.app;
    let id = app.subscribe(json!({"routing": [receiver.route()]}));
    scene.comment("One");
    scene.rig.poll();
    let failed = app.wait_for(id, 1, "failed").remove(0);
    scene.wait_for_health("UP");
    scene.pass(MINUTE * 3);
    scene.wait_for_health("DEGRADED");
    assert_eq!(app.health(id)["failingSince"], failed["lastAttemptAt"]);

    *is_up.lock() = true;
    app.retry(&failed).expect(200);
    scene.wait_for_health("UP");
}

#[test]
fn a_programs_event_is_dated_by_the_sites_clock_if_ours_is_wrong() {
    let mut scene = Scene::new();
    scene.rig.app.add_secret("CI", "the-token-of-ci");
    let source = json!({
        "id": "ci", "name": "CI", "sourceType": "intake", "enabled": true, "secretName": "CI",
    });
    scene.rig.app.post("/event-sources", source).expect(201);
    for days in [400, -400] {
        scene.set_clock_error(days * DAY_SECONDS);
        scene.rig.poll();
        let note = json!({"$schema": "/axiom/note/1.0.0", "title": days.to_string()});
        (scene.rig.app)
            .post("/internal/event-sources/ci/emit", note)
            .expect(200);
    }
    let now = scene.rig.clock().now();
    let (since, until) = (now - MINUTE * 10, now + MINUTE * 10);
    let path = format!("/stream/events?filterEventSourceId=ci&since={since}&until={until}");
    assert_eq!(scene.rig.app.get(&path).expect(200)["totalCount"], 2);
}
