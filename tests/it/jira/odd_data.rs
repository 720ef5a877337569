//! What imports, deletions and anonymous users leave behind in real sites.

use axiom::internals::simulator::jira::catalog::*;
use axiom::internals::simulator::jira::{Action, Block, Edit, Item};
use serde_json::{Value, json};

use super::rig::{DAY, Rig, assert_mentions, column};

fn rewrite_entry(rig: &Rig, issue: u64, step: usize, rewrite: impl FnOnce(&mut u64, &mut Item)) {
    match &mut rig.world().issue_mut(issue).steps[step].action {
        Action::Entry { id, items, .. } => rewrite(id, &mut items[0]),
        other => panic!("{other:?} is no history entry"),
    }
}

fn issue_through(rig: &Rig, statuses: &[Status]) -> u64 {
    let id = rig.create("Imported");
    for status in statuses {
        rig.edit(id, [Edit::Status(*status)]);
    }
    id
}

#[test]
fn entries_at_one_instant_follow_their_values_and_not_their_ids() {
    let rig = Rig::new();
    let id = issue_through(&rig, &[IN_PROGRESS, DONE]);
    rewrite_entry(&rig, id, 1, |id, _| *id = 20);
    rewrite_entry(&rig, id, 2, |id, _| *id = 10);
    let instant = rig.world().issues[&id].steps[2].at;
    rig.world().issue_mut(id).steps[1].at = instant;
    rig.assert_poll_completes();
    let ids = json!(["WEB-1-created", "WEB-1-20", "WEB-1-10"]);
    assert_eq!(column(&rig.events(), "/sourceEventId"), ids);
    rig.assert_verify_agrees();
}

#[test]
fn unrelated_entries_at_one_instant_follow_their_ids_as_numbers() {
    let rig = Rig::new();
    let id = issue_through(&rig, &[IN_PROGRESS]);
    rig.edit(id, [Edit::Priority(LOW)]);
    rewrite_entry(&rig, id, 1, |id, _| *id = 99);
    rewrite_entry(&rig, id, 2, |id, _| *id = 100);
    let instant = rig.world().issues[&id].steps[2].at;
    rig.world().issue_mut(id).steps[1].at = instant;
    rig.assert_poll_completes();
}

#[test]
fn where_values_do_not_chain_each_snapshot_agrees_with_its_own_entry() {
    let rig = Rig::new();
    let id = issue_through(&rig, &[IN_PROGRESS, IN_REVIEW, DONE, TO_DO]);
    // Two changes left no entry: one in the middle, and the last.
    rig.world().issue_mut(id).steps.remove(2);
    rewrite_entry(&rig, id, 3, |_, item| {
        (item.field, item.field_id) = ("Workflow", None)
    });
    rig.poll();
    let states = column(&rig.events(), "/payload/issue/stateDetail");
    assert_eq!(states, json!(["To Do", "In Progress", "Done"]));
    assert_eq!(rig.events_of_type("issue.closed").len(), 1);
    rig.assert_verify_agrees();
}

#[test]
fn a_status_item_without_ids_is_judged_by_its_names() {
    let rig = Rig::new();
    let id = issue_through(&rig, &[IN_PROGRESS, DONE, TO_DO]);
    rewrite_entry(&rig, id, 1, |_, item| item.from.id = None);
    rewrite_entry(&rig, id, 2, |_, item| item.to.id = None);
    rewrite_entry(&rig, id, 3, |_, item| item.from.id = None);
    rig.poll();
    let types = [
        "issue.created",
        "issue.updated",
        "issue.closed",
        "issue.reopened",
    ];
    assert_eq!(column(&rig.events(), "/type"), json!(types));
    let states = column(&rig.events(), "/payload/issue/state");
    assert_eq!(states, json!(["open", "open", "closed", "open"]));
}

#[test]
fn a_deleted_status_is_remembered_or_else_judged_by_its_name() {
    let mut rig = Rig::new();
    issue_through(&rig, &[]);
    rig.poll();
    rig.app.restart();
    rig.world().statuses.retain(|status| *status != SHIPPED);
    let never_listed = Status::new("6", "Closed", "done");
    issue_through(&rig, &[SHIPPED, TO_DO, never_listed, TO_DO]);
    rig.assert_poll_completes();
    assert_eq!(rig.events_of_type("issue.closed").len(), 2);
}

#[test]
fn anonymous_changes_have_null_actors() {
    let rig = Rig::new();
    let mut world = rig.world();
    let id = world.create("WEB", None, "From nobody");
    world.act(id, None).edit([Edit::Status(DONE)]);
    let comment = world.act(id, None).comment("Anonymous");
    world.act(id, None).edit_comment(comment, "Still anonymous");
    drop(world);
    rig.assert_poll_completes();
    for pointer in ["/actor", "/payload/issue/author", "/payload/issue/body"] {
        assert_eq!(
            column(&rig.events(), pointer),
            json!([null, null, null, null])
        );
    }
}

#[test]
fn a_document_150_levels_deep_stops_nothing() {
    let rig = Rig::new();
    let deep = || Block::Nested(150, "At the bottom".to_owned());
    rig.create("Before");
    let description = Edit::Description(Some(deep().into()));
    let id = rig.world().create_with("WEB", ANA, "Deep", [description]);
    rig.world().act(id, ANA).comment(deep());
    rig.create("After");
    rig.assert_poll_completes();
}

fn with_unreadable_issue() -> (Rig, u64) {
    let rig = Rig::new();
    let id = rig.create_old(3, DAY * 10)[1];
    rig.world().issue_mut(id).tamper = Some(|issue| issue["fields"]["created"] = "never".into());
    for _ in 0..2 {
        assert_mentions(&rig.try_poll().to_string(), &["WEB-2"]);
        rig.clock().advance(DAY * 2);
    }
    let keys = column(&rig.events(), "/payload/issue/number");
    assert_eq!(keys, json!(["WEB-1", "WEB-3"]));
    (rig, id)
}

#[test]
fn an_unreadable_issue_is_named_blocks_no_other_and_is_read_later() {
    let (mut rig, id) = with_unreadable_issue();
    rig.app.restart();
    rig.world().issue_mut(id).tamper = None;
    rig.assert_poll_completes();
}

#[test]
fn an_unreadable_issue_is_given_up_once_it_proves_deleted() {
    let (rig, id) = with_unreadable_issue();
    rig.world().issues.remove(&id);
    rig.poll();
    assert_eq!(rig.try_poll()["detail"], Value::Null);
}
