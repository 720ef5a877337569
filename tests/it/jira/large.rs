//! Pages and issues that are too large to take whole.

use axiom::internals::simulator::jira::Edit;
use axiom::internals::simulator::{Fault, Reply, Request};

use super::rig::{DAY, Rig, assert_mentions, is_search};

/// Answers with more than any client reads, wherever `is_too_much` says so.
fn overflow(rig: &Rig, is_too_much: fn(&Request) -> bool) {
    let flood = Reply::rendered_json(200, vec![b' '; 129 << 20]);
    rig.jira
        .server()
        .fail(usize::MAX, Fault::Reply(flood), is_too_much);
}

fn rows(request: &Request) -> usize {
    request
        .param("maxResults")
        .map_or(0, |it| it.parse().unwrap())
}

fn is_whole_search(request: &Request) -> bool {
    is_search(request) && request.param("expand").is_some()
}

#[test]
fn a_page_of_issues_that_is_too_large_is_asked_for_in_smaller_ones() {
    let rig = Rig::new();
    rig.create_old(60, DAY);
    overflow(&rig, |it| is_whole_search(it) && rows(it) > 50);
    assert_eq!(rig.poll(), 60);
    rig.assert_true();
    rig.assert_verify_agrees();
}

#[test]
fn a_page_of_entries_or_comments_that_is_too_large_is_asked_for_in_smaller_ones() {
    let rig = Rig::new();
    let id = rig.create("Title 0");
    for number in 1..=45 {
        rig.edit(id, [Edit::Summary(format!("Title {number}"))]);
        rig.comment(id, "Again");
    }
    overflow(&rig, |it| it.path.contains("/issue/") && rows(it) > 30);
    assert_eq!(rig.poll(), 91);
    rig.assert_true();
}

#[test]
fn an_issue_that_is_too_large_with_its_changelog_is_read_in_parts() {
    let rig = Rig::with(serde_json::json!({"projects": ["WEB"]}));
    let id = rig.create("Title");
    rig.edit(id, [Edit::Summary("Better title".to_owned())]);
    overflow(&rig, |it| it.param("expand").is_some());
    assert_eq!(rig.poll(), 2);
    rig.assert_true();
    rig.assert_verify_agrees();
}

#[test]
fn a_single_comment_may_be_larger_than_a_page() {
    let rig = Rig::with(serde_json::json!({"projects": ["WEB"]}));
    let id = rig.create("Pasted into");
    (0..20).for_each(|_| _ = rig.comment(id, "Short"));
    rig.comment(id, &"x".repeat(9 << 20));
    assert_eq!(rig.poll(), 22);
}

#[test]
fn an_issue_that_is_too_large_in_any_form_is_named_and_blocks_no_other() {
    let rig = Rig::with(serde_json::json!({"projects": ["WEB"]}));
    rig.create_old(2, DAY);
    overflow(&rig, |it| {
        (is_whole_search(it) && it.param("nextPageToken").is_none())
            || it.path.ends_with("/issue/10001")
    });
    assert_mentions(&rig.failed_poll(), &["WEB-1", "MiB"]);
    assert_eq!(rig.stored_count(), 1);
}

/// Each event repeats the description, so all of them at once would take 150 MB for that alone.
#[cfg(target_os = "linux")]
#[test]
fn an_issue_with_a_long_description_and_5000_comments_takes_under_150_mb() {
    use axiom::internals::simulator::jira::catalog::ANA;

    let rig = Rig::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let words: String = (0..30_000).map(|_| rng.alphanumeric()).collect();
    let description = Edit::Description(Some(words.as_str().into()));
    let id = rig.world().create_with("WEB", ANA, "Busy", [description]);
    (0..5_000).for_each(|_| _ = rig.comment(id, "Me too"));
    assert_eq!(rig.poll(), 5_001);

    let status = std::fs::read_to_string(format!("/proc/{}/status", rig.app.pid())).unwrap();
    let mut words = status.split_whitespace().skip_while(|it| *it != "VmHWM:");
    let peak_kb: u64 = words.nth(1).unwrap().parse().unwrap();
    println!("The peak was {peak_kb} kB.");
    assert!(peak_kb < 150_000, "{peak_kb} kB");
}
