//! Replies that are late, capped, garbled or missing.

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::Head;
use axiom::internals::simulator::{Fault, Reply};
use serde_json::json;

use super::events::open_pull;
use super::scene::{HOUR, Scene};

#[test]
fn a_push_that_the_activity_shows_late_still_synchronizes_its_pull_request() {
    let scene = Scene::start();
    let pull = scene.act(open_pull(Head::Branch("change")));
    scene.settle();
    let nothing_yet = Fault::Reply(Reply::json(200, &json!([])));
    scene
        .github
        .server()
        .fail(usize::MAX, nothing_yet, |it| it.path.ends_with("/activity"));
    scene.act(PushToPull {
        number: pull,
        is_forced: true,
    });
    scene.settle();
    scene.github.server().clear_hooks();
    assert_eq!(scene.poll(), 2);
    scene.assert_truth();
}

#[test]
fn a_comment_that_a_timeline_leaves_out_is_not_deleted_until_github_says_so() {
    let scene = Scene::start();
    let issue = scene.open_issue();
    scene.act(Comment(issue, "Still here."));
    scene.settle();
    scene.act(Label(issue, "bug"));
    let lagging = Fault::Reply(Reply::json(200, &json!([])));
    scene
        .github
        .server()
        .fail(1, lagging, |it| it.path.ends_with("/timeline"));
    assert_eq!([scene.poll(), scene.poll()], [0, 1]);
    scene.assert_truth();
}

#[test]
fn a_page_cap_moves_no_watermark_and_hides_no_new_change() {
    let scene = Scene::start();
    scene.github.world().largest_page = 2;
    for _ in 0..7 {
        scene.open_issue();
        scene.clock.advance(HOUR);
    }
    scene
        .github
        .server()
        .fail(usize::MAX, Fault::Status(422), |it| {
            it.param("after").is_some()
        });
    for stored in [2, 3] {
        assert!(scene.failed_poll().contains("422"));
        assert_eq!(scene.events().len(), stored);
        scene.open_issue();
    }
    scene.github.server().clear_hooks();
    scene.poll();
    scene.assert_truth();
}

#[test]
fn a_row_that_cannot_be_read_fails_under_its_number_until_it_can() {
    let scene = Scene::start();
    scene.open_issue();
    let garbled = json!({"number": 1, "title": null});
    let server = scene.github.server();
    server.fail(1, Fault::Reply(Reply::json(200, &json!([garbled]))), |it| {
        it.param("state") == Some("all")
    });
    server.fail(1, Fault::Reply(Reply::json(200, &garbled)), |it| {
        it.path.ends_with("/issues/1")
    });
    server.fail(1, Fault::Reply(Reply::json(200, &json!([]))), |it| {
        it.param("state") == Some("open")
    });
    assert!(scene.failed_poll().contains("shop#1"));
    assert_eq!(scene.poll(), 1);
}

#[test]
fn items_that_keep_failing_cost_a_few_requests_a_poll_and_take_turns() {
    let scene = Scene::start();
    for _ in 0..12 {
        scene.open_issue();
    }
    let server = scene.github.server();
    server.fail(usize::MAX, Fault::Status(500), |it| {
        it.path.ends_with("/timeline")
    });
    scene.failed_poll();
    server.clear_hooks();
    server.fail(usize::MAX, Fault::Status(500), |it| {
        it.path.ends_with("/timeline") && !it.path.contains("/12/")
    });
    for _ in 0..3 {
        scene.clock.advance(HOUR);
        server.take_requests();
        scene.failed_poll();
        assert!(
            server
                .take_requests()
                .iter()
                .filter(|it| it.path.ends_with("/timeline"))
                .count()
                <= 6
        );
    }
    assert_eq!(scene.events().len(), 1);
}

#[test]
fn a_site_without_activity_warns_and_takes_force_pushes_from_the_timeline() {
    let scene = Scene::start();
    scene
        .github
        .server()
        .fail(usize::MAX, Fault::Status(404), |it| {
            it.path.ends_with("/activity")
        });
    let pull = scene.act(open_pull(Head::Branch("change")));
    scene.act(PushToPull {
        number: pull,
        is_forced: true,
    });
    let log = scene.try_poll();
    assert!(
        log["detail"].as_str().unwrap().contains("no activity"),
        "{log}"
    );
    assert_eq!(scene.events_of("pr.synchronize").len(), 1);
    scene.github.server().clear_hooks();
    assert_eq!(scene.poll(), 3, "the branch and its two pushes");
    assert_eq!(scene.events_of("pr.synchronize").len(), 1);
}

#[test]
fn items_whose_replies_keep_breaking_off_hold_up_no_push() {
    let scene = Scene::start();
    for _ in 0..4 {
        scene.open_issue();
    }
    scene
        .github
        .server()
        .fail(usize::MAX, Fault::Cut, |it| it.path.ends_with("/timeline"));
    scene.failed_poll();
    scene.failed_poll();
    scene.act(Push {
        branch: "main",
        commits: 1,
        message: "Work",
    });
    scene.failed_poll();
    assert_eq!(scene.events_of("push").len(), 1);
    scene.github.server().clear_hooks();
    assert_eq!(scene.poll(), 4);
}

#[test]
fn a_reply_without_a_body_may_name_an_encoding() {
    let scene = Scene::start();
    scene.github.world().names_encoding_of_nothing = true;
    scene.open_issue();
    scene.settle();
    scene.answers();
    assert_eq!(scene.poll(), 0);
    assert!(scene.answers().iter().all(|it| it.status == 304));

    let gzipped = |status| Reply::empty(status).with_header("Content-Encoding", "gzip");
    let server = scene.github.server();
    server.fail(1, Fault::Reply(gzipped(204)), |it| {
        it.path.ends_with("/activity")
    });
    let redirect = gzipped(307).with_header("Location", "/api/v3/repositories/4100");
    server.fail(1, Fault::Reply(redirect), |it| it.path.ends_with("/shop"));
    assert_eq!(scene.poll(), 0);
}
