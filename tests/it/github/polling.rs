//! Nothing is lost or repeated, whatever happens between or during polls.

use std::collections::HashSet;

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::{Head, RateLimit};
use axiom::internals::simulator::{Fault, Reply};
use serde_json::json;

use super::events::open_pull;
use super::scene::{ANA, DAY, HOUR, MINUTE, REPOSITORY, SOURCE, Scene};
use crate::support::eventually;

#[test]
fn a_week_offline_with_1500_changed_items_is_read_across_pauses_and_paid_for_once() {
    let scene = Scene::start();
    scene.poll();
    for index in 0..1500 {
        scene.clock.advance(7 * DAY / 1500);
        let number = if index % 10 == 0 {
            scene.act(open_pull(Head::Fork))
        } else {
            scene.open_issue()
        };
        scene.act(Close(number));
    }
    scene.clock.advance(HOUR);
    scene.answers();
    // The first two pauses come within the list of items.
    let mut limits = [6, 6].into_iter();
    let mut pauses = 0;
    loop {
        scene.github.world().rate_limit = Some(RateLimit::new(limits.next().unwrap_or(500), HOUR));
        if scene.try_poll()["status"] == "success" {
            break;
        }
        pauses += 1;
        assert!(pauses < 10, "no headway");
        scene.clock.advance(HOUR);
    }
    assert!(pauses >= 5, "{pauses}");
    let paid: Vec<_> = scene
        .answers()
        .into_iter()
        .filter(|it| it.status == 200)
        .map(|it| it.target)
        .collect();
    let repeated = paid.len() - paid.iter().collect::<HashSet<_>>().len();
    assert!(
        repeated <= 2 * pauses,
        "only the item in hand at a pause is read again, not {repeated}"
    );
    assert!(paid.len() < 1350 + 3 * 150 + 50, "{}", paid.len());
    scene.assert_truth();
}

#[test]
fn an_item_that_changes_during_the_walk_is_caught_by_the_next_poll() {
    for pages_by_offset in [false, true] {
        let scene = Scene::start();
        scene.github.world().largest_page = 3;
        scene.github.world().pages_by_offset = pages_by_offset;
        for _ in 0..10 {
            scene.open_issue();
            scene.clock.advance(HOUR);
        }
        let (repo, clock) = (scene.repo.clone(), scene.clock.clone());
        let mut unlisted = Some(2);
        scene.github.server().intercept(move |request| {
            let is_later_page = request.path.starts_with("/api/v3/repositories/")
                && request.path.ends_with("/issues");
            if let Some(number) = unlisted.take_if(|_| is_later_page) {
                clock.advance(MINUTE);
                repo.act(ANA, Close(number));
            }
            None
        });
        scene.poll();
        scene.poll();
        assert_eq!(scene.events_of("issue.closed").len(), 1);
        scene.assert_truth();
    }
}

#[test]
fn a_deletion_during_a_walk_by_offset_hides_no_other_item() {
    let scene = Scene::start();
    scene.github.world().largest_page = 3;
    scene.github.world().pages_by_offset = true;
    for _ in 0..10 {
        let issue = scene.open_issue();
        // With no row and not open, it shows in no other list.
        scene.act(Close(issue));
        scene.clock.advance(HOUR);
    }
    let repo = scene.repo.clone();
    scene.github.server().intercept(move |request| {
        if request.path.ends_with("/issues") && request.param("page").is_some() {
            repo.act(ANA, DeleteIssue(10));
        }
        request
            .path
            .ends_with("/issues/events")
            .then_some(Fault::Status(404))
    });
    scene.poll();
    scene.assert_truth();
}

#[test]
fn a_second_change_within_one_second_is_caught_by_the_next_poll() {
    let scene = Scene::start();
    let (issue, pull) = (scene.open_issue(), scene.act(open_pull(Head::Fork)));
    scene.repo.act(ANA, Label(issue, "bug"));
    scene.poll();
    for action in [
        Review(pull, "approved", ""),
        EditBody(issue, "Quickly."),
        Label(issue, "P0"),
    ] {
        scene.repo.act(ANA, action);
        assert_eq!(scene.poll(), 1, "{action:?}");
    }
    scene.assert_truth();
}

#[test]
fn a_row_after_a_full_page_is_found() {
    let scene = Scene::start();
    let pull = scene.act(open_pull(Head::Fork));
    for _ in 1..100 {
        scene.act(WriteRow(pull, "subscribed"));
    }
    scene.settle();
    scene.repo.get().holds_updated_at = true;
    scene.act(Review(pull, "approved", ""));
    assert_eq!(scene.sweep(), 1);
}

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
fn an_idle_repository_gets_only_304s_also_after_a_restart() {
    let mut scene = Scene::start();
    scene.github.world().largest_page = 7;
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..150 {
        scene.clock.advance(MINUTE);
        scene.repo.improvise(&mut random);
    }
    scene.poll();
    scene.app.restart();
    scene.answers();
    assert_eq!([scene.poll(), scene.sweep()], [0, 0]);
    let answers = scene.answers();
    assert!(
        answers.len() > 16 && answers.iter().all(|it| it.status == 304),
        "{answers:#?}"
    );
}

#[test]
fn a_new_token_misses_every_etag_and_repeats_nothing() {
    let scene = Scene::start();
    scene.poll();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..100 {
        scene.clock.advance(MINUTE);
        scene.repo.improvise(&mut random);
    }
    scene.act(Tag("v9"));
    scene.poll();
    scene.github.world().token = "another-token".to_owned();
    scene.set_secret("another-token");
    scene.answers();
    assert_eq!(scene.sweep(), 0);
    assert!(scene.answers().iter().filter(|it| it.status == 200).count() > 8);
}

#[test]
fn an_earlier_ingest_from_reads_the_gap() {
    let mut scene = Scene::without_source();
    let beginning = scene.clock.now();
    let issue = scene.open_issue();
    let pull = scene.act(open_pull(Head::Branch("change")));
    let release = scene.act(DraftRelease("v1"));
    for action in [
        PushToPull {
            number: pull,
            is_forced: false,
        },
        Close(scene.open_issue()),
        PublishRelease(release),
    ] {
        scene.act(action);
    }
    scene.clock.advance(DAY);
    scene.add_source(&[REPOSITORY]);
    scene.act(Close(issue));
    scene.settle();
    assert_eq!(scene.events().len(), 1);

    let mut source = scene.source(&[REPOSITORY]);
    source["ingestFrom"] = json!(beginning);
    scene.app.put(SOURCE, source).expect(200);
    let logged = scene
        .github
        .truth()
        .iter()
        .filter(|it| it.id.is_some())
        .count();
    assert_eq!(scene.poll() + 1, logged as u64);
}

#[test]
fn a_renamed_repository_repeats_nothing_even_when_its_old_name_is_reused() {
    let scene = Scene::start();
    let issue = scene.open_issue();
    scene.poll();
    scene.act(RenameRepository("sample-org/store"));
    scene.act(Label(issue, "bug"));
    assert_eq!(scene.poll(), 1);
    assert_eq!(
        scene.events()[1]["sourceData"]["repository"]["fullName"],
        "sample-org/store"
    );
    scene.answers();
    scene.poll();
    assert!(scene.answers().iter().all(|it| it.status == 304));

    scene.act(RenameRepository("sample-org/market"));
    for name in [REPOSITORY, "sample-org/store"] {
        scene
            .github
            .add_repository(name)
            .act(ANA, OpenIssue("Of another repository", ""));
    }
    scene.act(Close(issue));
    assert_eq!(scene.poll(), 1);
    assert_eq!(scene.events()[2]["type"], "issue.closed");
}

#[test]
fn an_issue_that_is_transferred_or_deleted_once_listed_is_let_go() {
    let scene = Scene::start();
    let elsewhere = scene.github.add_repository("sample-org/elsewhere");
    let to_number = elsewhere.act(ANA, OpenIssue("Moved", "")).unwrap();
    elsewhere.act(ANA, Comment(to_number, "Not of the polled repository."));
    let to_repository = elsewhere.get().id;
    let [number, deleted, kept] = [(); 3].map(|()| scene.open_issue());
    let repo = scene.repo.clone();
    scene.github.server().intercept(move |request| {
        if request.path.ends_with("/timeline") {
            repo.act(
                ANA,
                TransferIssue {
                    number,
                    to_repository,
                    to_number,
                },
            );
            repo.act(ANA, DeleteIssue(deleted));
        }
        None
    });
    assert_eq!(scene.poll(), 1);
    assert_eq!(
        scene.events()[0]["payload"]["issue"]["number"],
        kept.to_string()
    );
    scene.settle();
    scene.answers();
    assert_eq!(scene.sweep(), 0);
    assert!(scene.answers().iter().all(|it| it.status == 304));
}

#[test]
fn with_issues_turned_off_the_rest_goes_on() {
    let scene = Scene::start();
    scene.open_issue();
    let pull = scene.act(open_pull(Head::Fork));
    scene.poll();
    scene.repo.get().has_issues = false;
    scene.act(Merge(pull));
    scene.act(open_pull(Head::Fork));
    scene.settle();
    scene.assert_truth();
    scene.answers();
    scene.sweep();
    assert!(scene.answers().iter().all(|it| it.status == 304));
}

#[test]
fn an_empty_repository_polls_and_its_first_tag_is_new() {
    let scene = Scene::start();
    scene.repo.get().is_empty = true;
    scene.open_issue();
    assert_eq!(scene.poll(), 1);
    scene.repo.get().is_empty = false;
    scene.act(Tag("v1"));
    assert_eq!(scene.poll(), 1);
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
fn polls_on_the_interval_find_a_quiet_approval_within_the_hour_and_a_dormant_one_within_the_day() {
    let scene = Scene::start();
    let dormant = scene.act(open_pull(Head::Fork));
    scene.clock.advance(8 * DAY);
    let active = scene.act(open_pull(Head::Fork));
    scene.settle();
    scene.repo.get().holds_updated_at = true;
    for pull in [dormant, active] {
        scene.act(Review(pull, "approved", ""));
    }
    let mut source = scene.source(&[REPOSITORY]);
    (source["enabled"], source["pollInterval"]) = (json!(true), json!(1));
    scene.app.put(SOURCE, source).expect(200);
    for (wait, reviews) in [(HOUR, 1), (DAY, 2)] {
        scene.clock.advance(wait);
        eventually("the review", || {
            (scene.events_of("pr.review.submitted").len() == reviews).then_some(())
        });
    }
    scene.assert_truth();
}
