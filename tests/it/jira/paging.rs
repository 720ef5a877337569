//! However Jira cuts its pages, nothing is skipped and no walk is endless.

use std::collections::BTreeSet;

use axiom::internals::simulator::jira::catalog::BEN;
use axiom::internals::simulator::jira::{LastPage, PageTokens, World};
use axiom::internals::simulator::{Fault, Reply};
use serde_json::json;

use super::rig::{DAY, Rig, assert_mentions, is_search};

fn month_old_issues() -> (Rig, Vec<u64>) {
    let rig = Rig::new();
    rig.world().quirks.page_cap = 4;
    let ids = rig.create_old(30, DAY * 30);
    (rig, ids)
}

/// Does `change` to one of the oldest issues before each of the first few later pages.
fn check_change_during_walk(tokens: PageTokens, change: fn(&mut World, u64)) {
    let (rig, ids) = month_old_issues();
    rig.world().quirks.page_tokens = tokens;
    let (world, mut victims) = (rig.jira.shared_world(), ids[..4].to_vec());
    let mut searches = 0;
    rig.jira.server().intercept(move |request| {
        searches += usize::from(is_search(request));
        if is_search(request) && searches > 1 && !victims.is_empty() {
            change(&mut world.lock(), victims.remove(0));
        }
        None
    });
    rig.poll();
    rig.poll();
    let stored = rig.events_of_type("issue.created");
    let stored: BTreeSet<_> = stored
        .iter()
        .map(|it| it["sourceEventId"].as_str().unwrap())
        .collect();
    for event in rig
        .truth()
        .iter()
        .filter(|it| it.event_type == "issue.created")
    {
        assert!(
            stored.contains(&*event.id),
            "{tokens:?}: {} was skipped",
            event.id
        );
    }
}

#[test]
fn issues_edited_during_the_walk_push_no_other_out() {
    for tokens in [PageTokens::Offset, PageTokens::Cursor] {
        check_change_during_walk(tokens, |world, id| _ = world.act(id, BEN).comment("Bump"));
    }
}

#[test]
fn issues_moved_during_the_walk_push_no_other_out() {
    check_change_during_walk(PageTokens::Offset, |world, id| {
        _ = world.move_issue(id, BEN, "OPS")
    });
}

#[test]
fn issues_deleted_during_the_walk_push_no_other_out() {
    check_change_during_walk(PageTokens::Offset, |world, id| _ = world.issues.remove(&id));
}

#[test]
fn short_and_empty_pages_and_any_last_page_skip_nothing() {
    for last_page in [LastPage::NoToken, LastPage::NullToken, LastPage::Bare] {
        let (rig, _) = month_old_issues();
        rig.world().quirks.ragged_pages = true;
        rig.world().quirks.last_page = last_page;
        rig.assert_poll_completes();
    }
}

#[test]
fn more_issues_at_one_instant_than_fit_a_page_all_arrive() {
    let rig = Rig::new();
    rig.world().quirks.page_cap = 3;
    rig.world().backdate = Some(rig.clock().now() - DAY * 9);
    (0..20).for_each(|_| _ = rig.create("Imported"));
    rig.assert_poll_completes();
}

#[test]
fn a_token_that_loops_or_is_rejected_ends_the_poll_and_skips_nothing() {
    for tokens in [PageTokens::Looping, PageTokens::Rejected] {
        let (rig, _) = month_old_issues();
        rig.world().quirks.page_tokens = tokens;
        // A walk may get by without tokens. If it does not, it must say so.
        let log = rig.try_poll();
        match log["status"].as_str() {
            Some("success") => rig.assert_true(),
            _ => assert_mentions(log["message"].as_str().unwrap(), &["page"]),
        }
        assert!(rig.jira.server().request_count() < 100);
        rig.world().quirks.page_tokens = PageTokens::Offset;
        rig.assert_poll_completes();
    }
}

#[test]
fn empty_pages_without_end_fail_the_poll() {
    for tokens_differ in [false, true] {
        let (rig, _) = month_old_issues();
        let mut page = 0;
        rig.jira.server().intercept(move |request| {
            page += usize::from(tokens_differ);
            let body = json!({"issues": [], "nextPageToken": format!("t{page}"), "isLast": false});
            is_search(request).then(|| Fault::Reply(Reply::json(200, &body)))
        });
        assert_mentions(&rig.failed_poll(), &["page"]);
        rig.jira.server().clear_hooks();
        rig.assert_poll_completes();
    }
}
