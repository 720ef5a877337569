//! The lists that point at quiet changes, when they fail or hold odd dates.

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::Head;
use axiom::internals::simulator::{self, Fault};
use serde_json::{Value, json};

use super::events::open_pull;
use super::scene::{DAY, HOUR, Scene};

const LISTS: [&str; 3] = ["/issues/events", "/issues/comments", "/pulls/comments"];

#[test]
fn a_list_that_keeps_failing_hides_not_even_the_change_that_only_it_shows() {
    for list in LISTS {
        let scene = Scene::start();
        let (issue, pull) = (scene.open_issue(), scene.act(open_pull(Head::Fork)));
        let review = scene.act(StartReview(pull));
        let question = scene.act(DraftReviewComment(pull, review, "Why?"));
        let (number, state, body) = (pull, "commented", "");
        scene.act(SubmitReview {
            number,
            review,
            state,
            body,
        });
        scene.act(Close(pull));
        scene.clock.advance(8 * DAY);
        scene.poll();
        scene.repo.get().holds_updated_at = true;
        for fault in [
            Fault::Status(500),
            Fault::Status(404),
            Fault::Cut,
            Fault::HtmlPage,
        ] {
            let server = scene.github.server();
            server.clear_hooks();
            server.fail(usize::MAX, fault.clone(), move |it| it.path.ends_with(list));
            scene.act(match list {
                "/issues/events" => Retitle(issue, format!("{fault:?}").leak()),
                "/issues/comments" => Comment(issue, "Quietly."),
                _ => Reply(pull, question, "Because."),
            });
            scene.clock.advance(HOUR);
            assert_eq!(scene.try_poll()["eventsIngested"], 1, "{list} {fault:?}");
        }
        scene.assert_truth();
    }
}

#[test]
fn a_list_that_is_always_rate_limited_holds_up_no_other_change() {
    let scene = Scene::start();
    let fault = Fault::RetryAfter {
        status: 429,
        seconds: 600,
    };
    (scene.github.server()).fail(usize::MAX, fault, |it| it.path.ends_with(LISTS[0]));
    let issue = scene.open_issue();
    scene.act(Comment(issue, "Hello."));
    scene.act(CreateBranch("change"));
    scene.clock.advance(HOUR);
    scene.failed_poll();
    scene.assert_truth();

    scene.repo.get().holds_updated_at = true;
    for quiet in [Comment(issue, "Quietly."), Label(issue, "bug")] {
        scene.act(quiet);
        scene.clock.advance(HOUR);
        scene.failed_poll();
        scene.assert_truth();
    }
    scene.github.server().clear_hooks();
    scene.settle();
    scene.answers();
    scene.poll();
    assert_eq!(scene.answers().len(), 8, "no item is checked any more");
}

#[test]
fn a_row_with_an_odd_date_hides_neither_its_own_change_nor_those_after_it() {
    for date in [
        json!("1970-01-01T00:00:00Z"),
        json!("2024-03-04T09:00:00Z"),
        json!("2999-01-01T00:00:00Z"),
        json!("yesterday"),
        Value::Null,
    ] {
        let scene = Scene::start();
        let [odd, other] = [(); 2].map(|()| scene.open_issue());
        scene.clock.advance(DAY);
        scene.act(Label(other, "P0"));
        scene.settle();
        scene.repo.get().holds_updated_at = true;
        let rows = [other, odd, odd].map(|issue| {
            let id = scene.act(Retitle(issue, &format!("At {}", scene.clock.now())));
            let date = if issue == odd {
                date.clone()
            } else {
                json!(scene.clock.now())
            };
            json!({"id": id, "event": "renamed", "created_at": date, "issue": {"number": issue}})
        });
        scene.github.server().intercept(move |request| {
            let page = match request.param("page") {
                None => simulator::Reply::json(200, &json!([rows[2], rows[1]]))
                    .with_header("Link", r#"<?page=2>; rel="next""#),
                Some(_) => simulator::Reply::json(200, &json!([rows[0]])),
            };
            request
                .path
                .ends_with(LISTS[0])
                .then_some(Fault::Reply(page))
        });
        assert_eq!(scene.poll(), 3, "{date}");
        scene.github.server().clear_hooks();
        scene.settle();
        scene.act(Label(other, "bug"));
        assert_eq!(scene.poll(), 1, "{date}");
        scene.assert_truth();
    }
}
