//! Repositories and issues that are renamed, moved, turned off or empty.

use axiom::internals::simulator::github::Action::*;
use axiom::internals::simulator::github::Head;

use super::events::open_pull;
use super::scene::{ANA, REPOSITORY, Scene};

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
