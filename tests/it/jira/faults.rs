//! A reply that goes wrong is waited out or fails the poll, and the next poll completes it.

use std::time::{Duration, Instant};

use axiom::internals::event::Timestamp;
use axiom::internals::simulator::jira::{Edit, TOKEN};
use axiom::internals::simulator::{Fault, Reply, Request};
use serde_json::{Value, json};

use super::rig::{DAY, HOUR, Rig, assert_mentions, column, is_search};
use crate::support::{TestApp, eventually};

/// Gives the site an old issue whose changelog and comments each take two pages, among others.
fn fill(rig: &Rig) {
    let ids = rig.create_old(3, DAY * 20);
    rig.world().backdate = Some(rig.clock().now() - DAY * 10);
    for number in 0..105 {
        rig.edit(ids[1], [Edit::Summary(format!("Title {number}"))]);
        rig.comment(ids[1], "Again");
    }
    rig.world().backdate = None;
    rig.create("Newer");
}

/// The message of the poll that `fault` failed.
fn check_fails_then_completes(rig: Rig, fault: Fault, matches: fn(&Request) -> bool) -> String {
    fill(&rig);
    rig.jira.server().fail(usize::MAX, fault, matches);
    let message = rig.failed_poll();
    rig.jira.server().clear_hooks();
    rig.assert_poll_completes();
    message
}

fn is_second_page(request: &Request, route: &str) -> bool {
    request.path.ends_with(route) && request.param("startAt").is_some_and(|start| start != "0")
}

#[test]
fn a_short_retry_after_is_waited_out_inside_the_poll() {
    for status in [429, 503] {
        let rig = Rig::new();
        rig.create("Throttled");
        rig.jira
            .server()
            .fail(1, Fault::RetryAfter { status, seconds: 1 }, is_search);
        let began = Instant::now();
        assert_eq!(rig.poll(), 1);
        assert!(began.elapsed() >= Duration::from_secs(1));
    }
}

#[test]
fn a_long_retry_after_ends_the_poll_and_holds_back_the_next_until_the_token_changes() {
    let mut rig = Rig::new();
    rig.create("Throttled");
    let fault = Fault::RetryAfter {
        status: 429,
        seconds: 3_600,
    };
    rig.jira.server().fail(1, fault, is_search);
    rig.failed_poll();
    assert_ne!(rig.status()["pausedUntil"], Value::Null);

    // A second source's polls show that the scheduler had its chances to poll the first.
    let every_second = json!({"enabled": true, "pollInterval": 1});
    rig.change_source(every_second);
    rig.save_token(TOKEN);
    rig.app.restart();
    let paused = rig.path("/logs");
    rig.add_source(json!({"id": "second", "enabled": true, "pollInterval": 1}));
    let polls = |path: &str| rig.app.get(path).expect(200)["totalCount"].as_u64();
    eventually("three polls", || {
        polls(&rig.path("/logs")).filter(|n| *n >= 3)
    });
    assert_eq!(polls(&paused), Some(1));

    rig.world().token = "another".to_owned();
    rig.save_token("another");
    eventually("the paused source's event", || {
        let status = rig.app.get("/event-sources/site/status").expect(200);
        (status["totalEventsProduced"] == 1 && status["pausedUntil"].is_null()).then_some(())
    });
}

#[test]
fn a_server_that_keeps_asking_for_no_wait_is_left_alone_for_a_while() {
    let rig = Rig::new();
    let fault = Fault::RetryAfter {
        status: 429,
        seconds: 0,
    };
    rig.jira.server().fail(usize::MAX, fault, |_| true);
    rig.failed_poll();
    assert_ne!(rig.status()["pausedUntil"], Value::Null);
}

#[test]
fn a_5xx_on_page_2_of_a_changelog_fails_the_poll() {
    let matches = |request: &Request| is_second_page(request, "/changelog");
    let message = check_fails_then_completes(Rig::new(), Fault::Status(500), matches);
    assert_mentions(&message, &["500"]);
}

#[test]
fn a_5xx_on_page_2_of_comments_fails_the_poll() {
    let matches = |request: &Request| is_second_page(request, "/comment");
    let message = check_fails_then_completes(Rig::new(), Fault::Status(502), matches);
    assert_mentions(&message, &["502"]);
}

#[test]
fn a_cut_reply_fails_the_poll() {
    let message = check_fails_then_completes(Rig::new(), Fault::Cut, is_search);
    assert_mentions(&message, &["connection"]);
}

#[test]
fn a_stalled_reply_fails_the_poll() {
    let app = TestApp::start_with(&[], &[("AXIOM_TEST_SILENCE_MILLIS", "4000")]);
    let mut rig = Rig::without_source(app);
    rig.add_source(json!({}));
    let message = check_fails_then_completes(rig, Fault::Stall(DAY), is_search);
    assert_mentions(&message, &["in time"]);
}

#[test]
fn a_login_page_with_status_200_fails_the_poll() {
    let routes: [fn(&Request) -> bool; 3] =
        [|_| true, is_search, |it| it.path.ends_with("/changelog")];
    for matches in routes {
        let message = check_fails_then_completes(Rig::new(), Fault::HtmlPage, matches);
        assert_mentions(&message, &["page"]);
    }
}

#[test]
fn json_that_is_no_search_result_is_not_taken_for_an_empty_one() {
    let fault = Fault::Reply(Reply::json(200, &json!({"message": "Under maintenance"})));
    check_fails_then_completes(Rig::new(), fault, is_search);
}

#[test]
fn a_forbidden_changelog_leaves_what_is_embedded_marked_incomplete() {
    for status in [403, 404] {
        let rig = Rig::new();
        let id = rig.create("Title");
        (0..45).for_each(|number| _ = rig.edit(id, [Edit::Summary(format!("Title {number}"))]));
        let server = rig.jira.server();
        server.fail(usize::MAX, Fault::Status(status), |it| {
            it.path.ends_with("/changelog")
        });
        assert_eq!(rig.poll(), 41);
        let updates = rig.events_of_type("issue.updated");
        assert!(
            updates
                .iter()
                .all(|it| it["sourceData"]["historyIncomplete"] == true)
        );
        assert_eq!(updates[0]["payload"]["issue"]["title"], "Title 5");
    }
}

#[test]
fn forbidden_comments_leave_those_embedded_marked_incomplete() {
    for status in [403, 404] {
        let rig = Rig::new();
        let id = rig.create("Talkative");
        (0..25).for_each(|_| _ = rig.comment(id, "Again"));
        let server = rig.jira.server();
        server.fail(usize::MAX, Fault::Status(status), |it| {
            it.path.ends_with("/comment")
        });
        assert_eq!(rig.poll(), 1 + 20);
        let marks = column(&rig.events(), "/sourceData/historyIncomplete");
        assert_eq!(marks, json!(vec![true; 21]));
    }
}

#[test]
fn a_rate_limit_or_a_cut_on_page_2_of_a_changelog_fails_the_poll() {
    let limit = Fault::RetryAfter {
        status: 429,
        seconds: 31,
    };
    for (fault, word) in [(limit, "rate limit"), (Fault::Cut, "connection")] {
        let matches = |request: &Request| is_second_page(request, "/changelog");
        assert_mentions(
            &check_fails_then_completes(Rig::new(), fault, matches),
            &[word],
        );
    }
}

#[test]
fn a_retry_after_that_is_a_date_goes_by_the_servers_clock() {
    let rig = Rig::new();
    rig.clock().set("2024-03-04T09:00:00Z".parse().unwrap());
    let refusal = Reply::empty(429).with_header("Retry-After", "Mon, 04 Mar 2024 11:00:00 GMT");
    rig.jira.server().fail(1, Fault::Reply(refusal), is_search);
    rig.failed_poll();
    let status = rig.status();
    let time = |name: &str| status[name].as_str().unwrap().parse::<Timestamp>().unwrap();
    let pause = time("pausedUntil").since(time("lastErrorAt"));
    assert!((HOUR..=HOUR * 2).contains(&pause), "{status}");
}
