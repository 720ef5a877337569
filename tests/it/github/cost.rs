//! The figures in docs/github.md.

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::Head;

use super::events::open_pull;
use super::scene::{HOUR, Scene};

/// The paid and the free requests of a poll, short of those for the repository's eight lists.
fn beyond_the_lists(scene: &Scene) -> (usize, usize) {
    scene.answers();
    scene.poll();
    let mut answers = scene.answers();
    answers.retain(|it| {
        let path = it.target.split('?').next().unwrap();
        path.contains("/compare/") || path.split('/').any(|part| part.parse::<u64>().is_ok())
    });
    let free = answers.iter().filter(|it| it.status == 304).count();
    (answers.len() - free, free)
}

#[test]
fn an_idle_poll_is_eight_free_requests() {
    let scene = Scene::start();
    scene.open_issue();
    scene.act(open_pull(Head::Branch("change")));
    scene.settle();
    scene.answers();
    scene.poll();
    let statuses: Vec<_> = scene.answers().iter().map(|it| it.status).collect();
    assert_eq!(statuses, [304; 8]);
}

#[test]
fn each_change_costs_what_the_docs_say() {
    let scene = Scene::start();
    let (issue, pull) = (scene.open_issue(), scene.act(open_pull(Head::Fork)));
    let comment = scene.act(Comment(issue, "Soon gone."));
    let review = scene.act(StartReview(pull));
    let question = scene.act(DraftReviewComment(pull, review, "Why?"));
    scene.act(SubmitReview {
        number: pull,
        review,
        state: "commented",
        body: "",
    });
    scene.poll();
    assert_eq!(beyond_the_lists(&scene), (0, 1 + 2), "the checks of both");
    for (action, paid) in [
        (Label(issue, "bug"), 1),
        (Label(pull, "bug"), 3),
        (Reply(pull, question, "Because."), 4),
        (
            Push {
                branch: "main",
                commits: 3,
                message: "Work",
            },
            1,
        ),
        (DeleteComment(issue, comment), 1 + 1),
    ] {
        scene.clock.advance(HOUR);
        scene.poll();
        scene.act(action);
        assert_eq!(beyond_the_lists(&scene), (paid, 0), "{action:?}");
    }
}
