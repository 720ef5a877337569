//! Labels and milestones that are renamed or deleted, which writes no row.

use axiom::internals::simulator::github::Action::{self, *};

use super::scene::Scene;

/// Each action is done to issue 1, and then to issue 2, whose moves write their rows the other way.
fn assert_true_after(actions: impl Fn(u64) -> Vec<Action<'static>>, polls_each: bool) {
    let scene = Scene::start();
    for _ in 0..2 {
        let issue = scene.open_issue();
        for action in actions(issue) {
            scene.act(action);
            if polls_each {
                scene.poll();
            }
        }
        scene.poll();
    }
    scene.assert_truth();
}

#[test]
fn a_renamed_milestone_that_is_taken_off_is_gone_from_then_on() {
    for polls_each in [false, true] {
        let actions = |issue| {
            vec![
                SetMilestone(issue, Some("0.22.0")),
                Comment(issue, "Planned."),
                RenameMilestone("0.22.0", "22.0"),
                SetMilestone(issue, None),
                Comment(issue, "Not planned."),
                SetMilestone(issue, Some("23")),
                RenameMilestone("23", "23.0"),
                SetMilestone(issue, Some("24")),
                Comment(issue, "Moved."),
                RenameMilestone("24", "24.0"),
                SetMilestone(issue, None),
                Close(issue),
            ]
        };
        assert_true_after(actions, polls_each);
    }
}

#[test]
fn a_milestone_that_stays_on_has_its_new_title_until_it_is_deleted() {
    let actions = |issue| {
        vec![
            SetMilestone(issue, Some("1")),
            Comment(issue, "Planned."),
            RenameMilestone("1", "1.0"),
            Comment(issue, "Renamed."),
            DeleteMilestone("1.0"),
            Comment(issue, "Deleted."),
            SetMilestone(issue, Some("2")),
            RenameMilestone("2", "2.0"),
            SetMilestone(issue, None),
            Close(issue),
        ]
    };
    assert_true_after(actions, true);
}

#[test]
fn a_renamed_label_that_is_taken_off_is_gone_from_then_on() {
    for polls_each in [false, true] {
        let actions = |issue| {
            vec![
                Label(issue, "slow"),
                Label(issue, "bug"),
                Label(issue, "P0"),
                RenameLabel("slow", "performance"),
                RenameLabel("bug", "defect"),
                RenameLabel("performance", "slow"),
                Unlabel(issue, "defect"),
                Comment(issue, "Not a defect."),
                Label(issue, "bug"),
                RenameLabel("P0", "p0"),
                Unlabel(issue, "p0"),
                Unlabel(issue, "bug"),
                Close(issue),
            ]
        };
        assert_true_after(actions, polls_each);
    }
}

#[test]
fn of_two_renamed_labels_the_one_of_that_colour_is_taken_off() {
    let scene = Scene::start();
    let issue = scene.open_issue();
    for action in [
        Label(issue, "slow"),
        Label(issue, "bug"),
        RenameLabel("bug", "defect"),
        Unlabel(issue, "defect"),
        RenameLabel("slow", "performance"),
        Close(issue),
    ] {
        scene.act(action);
    }
    scene.poll();
    scene.assert_truth();
}

#[test]
fn an_old_name_does_not_come_back_with_a_later_change_of_labels() {
    let actions = |issue| {
        vec![
            Label(issue, "bug"),
            Label(issue, "stale"),
            RenameLabel("bug", "defect"),
            Label(issue, "P0"),
            DeleteLabel("stale"),
            Unlabel(issue, "P0"),
            DeleteLabel("defect"),
            Label(issue, "P1"),
        ]
    };
    assert_true_after(actions, true);
}
