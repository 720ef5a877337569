//! What polls on the interval check, and what they leave for later.

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::Head;
use axiom::internals::simulator::{Fault, Reply};
use serde_json::json;

use super::events::open_pull;
use super::scene::{DAY, HOUR, MINUTE, REPOSITORY, SOURCE, Scene};
use crate::support::eventually;

fn enable(scene: &Scene) {
    let mut source = scene.source(&[REPOSITORY]);
    (source["enabled"], source["pollInterval"]) = (json!(true), json!(1));
    scene.app.put(SOURCE, source).expect(200);
}

fn wait_for(scene: &Scene, event_type: &str, count: usize) {
    eventually(event_type, || {
        (scene.events_of(event_type).len() == count).then_some(())
    });
}

#[test]
fn a_quiet_approval_is_found_within_the_hour_or_on_a_dormant_pull_request_within_the_day() {
    let scene = Scene::start();
    let dormant = scene.act(open_pull(Head::Fork));
    scene.clock.advance(8 * DAY);
    let active = scene.act(open_pull(Head::Fork));
    scene.settle();
    scene.repo.get().holds_updated_at = true;
    for pull in [dormant, active] {
        scene.act(Review(pull, "approved", ""));
    }
    scene.clock.advance(HOUR);
    enable(&scene);
    wait_for(&scene, "pr.review.submitted", 1);
    scene.clock.advance(DAY);
    wait_for(&scene, "pr.review.submitted", 2);
    scene.assert_truth();
}

#[test]
fn tags_rest_as_github_asks_and_releases_after_a_change_that_held_none() {
    let scene = Scene::start();
    // With no ETag, the lists look changed to every poll, as downloads make the one of releases.
    let empty = Reply::json(200, &json!([])).with_header("X-Poll-Interval", 300);
    let is_resting = |path: &str| path.ends_with("/tags") || path.ends_with("/releases");
    let server = scene.github.server();
    server.fail(usize::MAX, Fault::Reply(empty), move |it| {
        is_resting(&it.path)
    });
    scene.settle();
    server.clear_hooks();
    server.take_requests();
    scene.act(PublishRelease(scene.act(DraftRelease("v1"))));
    scene.open_issue();
    enable(&scene);
    wait_for(&scene, "issue.created", 1);
    assert!(!server.take_requests().iter().any(|it| is_resting(&it.path)));

    scene.clock.advance(5 * MINUTE);
    wait_for(&scene, "release.published", 1);
    scene.assert_truth();
}
