//! Replays an item's history from its creation, and gives each step the state of its moment.

use super::state::State;
use super::steps::{self, Action, Step, normalized_comment};
use super::{Context, ItemCursors, ItemHistory, Moment, Occurrence, Remark, actor, differences};
use crate::event::{
    Actor, Change, IssueAssigneePayload, IssueChangePayload, IssueCommentPayload,
    IssueLabelPayload, IssuePayload, NewEvent, NormalizedIssue, NormalizedLabel,
    NormalizedPullRequest, Payload, PrAssigneePayload, PrCommentPayload, PrLabelPayload, PrPayload,
    PrReviewCommentPayload, PrReviewPayload, PrReviewRequestPayload, PrSynchronizePayload,
};
use crate::sources::github::wire::{Item, ItemLabel, Label};

/// The item's events from `context.since` on, oldest first. Brings `cursors` up to date.
///
/// What GitHub has a record of comes out at every reading under the same id; a difference from
/// `cursors` comes out once. Each event repeats the item's body, so each is made only when asked for.
pub fn item_events<'a>(
    context: Context<'a>,
    history: &'a ItemHistory,
    cursors: &mut ItemCursors,
) -> impl Iterator<Item = NewEvent> + use<'a> {
    let item = &history.item;
    let steps = all_steps(context, history, cursors);
    let label_rows = || steps.iter().filter(|step| step.is_about_a_label());
    let old_label_rows = (cursors.label_rows.replace(label_rows().count())).unwrap_or_else(|| {
        label_rows()
            .filter(|it| it.moment.time() < context.edits_since)
            .count()
    });
    let mut state = State::at_creation(context, item, &steps, old_label_rows);
    (steps.into_iter().enumerate()).filter_map(move |(index, step)| {
        let was_open = state.is_open();
        state.apply(index, &step);
        let is_void = match (&step.action, step.moment) {
            (Action::Close { .. }, _) | (Action::Synchronize { .. }, Moment::Recorded(_)) => {
                !was_open
            }
            _ => false,
        };
        if is_void || step.moment.time() < context.since {
            return None;
        }
        let remark = matches!(step.action, Action::Arrive).then_some(Remark::Transferred(true));
        let payload = if item.is_pull() {
            pull_payload(item, state.view.clone(), step.action)
        } else {
            issue_payload(
                item,
                state.view.item.clone(),
                step.action,
                step.actor.as_ref(),
            )
        };
        context.event(Occurrence {
            key: step.key,
            subject_url: state.view.item.url.clone(),
            moment: step.moment,
            actor: step.actor,
            payload: payload?,
            remark,
        })
    })
}

fn all_steps<'a>(
    context: Context<'_>,
    history: &'a ItemHistory,
    cursors: &mut ItemCursors,
) -> Vec<Step<'a>> {
    let item = &history.item;
    let mut steps = vec![Step {
        key: steps::creation_key(history),
        moment: Moment::Recorded(item.created_at),
        actor: actor(item.user.as_ref()),
        action: Action::Create,
    }];
    // Within one second the order stays as gathered: a push, then what it may have set off.
    steps.extend(differences::pushes(history, cursors));
    steps.extend(steps::arrival(context, history));
    steps.extend(steps::recorded(context, history));
    steps.extend(differences::edits(context, history, cursors));
    steps[1..].sort_by_key(|step| step.moment.time());

    cursors.is_read = true;
    cursors
        .review_comments
        .extend(steps.iter().filter_map(|step| match step.action {
            Action::ReviewComment(comment) => Some(comment.id),
            _ => None,
        }));
    steps
}

fn issue_payload(
    item: &Item,
    issue: NormalizedIssue,
    action: Action<'_>,
    actor: Option<&Actor>,
) -> Option<Payload> {
    let updated = |issue, field: &str, from, to| {
        let change = Change {
            field: Some(field.to_owned()),
            from,
            to,
            author: actor.cloned(),
        };
        Payload::IssueUpdated(IssueChangePayload {
            issue,
            change: Some(change),
        })
    };
    let labeled = |issue, label| IssueLabelPayload {
        issue,
        label: normalized_label(item, label),
    };
    let commented = |issue, comment| IssueCommentPayload {
        issue,
        comment: Some(comment),
    };
    Some(match action {
        Action::Create | Action::Arrive => Payload::IssueCreated(IssuePayload { issue }),
        Action::Close { .. } => Payload::IssueClosed(IssuePayload { issue }),
        Action::Reopen => Payload::IssueReopened(IssuePayload { issue }),
        Action::Rename(it) => updated(issue, "title", Some(it.from.clone()), Some(it.to.clone())),
        Action::EditBody { from } => updated(issue, "body", from, item.body.clone()),
        Action::Label(label) => Payload::IssueLabeled(labeled(issue, label)),
        Action::Unlabel(label) => Payload::IssueUnlabeled(labeled(issue, label)),
        Action::Assign(assignee) => {
            Payload::IssueAssigned(IssueAssigneePayload { issue, assignee })
        }
        Action::Unassign(assignee) => {
            Payload::IssueUnassigned(IssueAssigneePayload { issue, assignee })
        }
        Action::Comment(comment) => {
            Payload::IssueCommentCreated(commented(issue, normalized_comment(comment)))
        }
        Action::EditComment(comment) => Payload::IssueCommentUpdated(commented(issue, comment)),
        Action::DeleteComment(comment) => Payload::IssueCommentDeleted(commented(issue, comment)),
        _ => return None,
    })
}

fn pull_payload(
    item: &Item,
    mut pull_request: NormalizedPullRequest,
    action: Action<'_>,
) -> Option<Payload> {
    let labeled = |pull_request, label| PrLabelPayload {
        pull_request,
        label: normalized_label(item, label),
    };
    let assigned = |pull_request, assignee| PrAssigneePayload {
        pull_request,
        assignee,
    };
    let reviewed = |pull_request, review| PrReviewPayload {
        pull_request,
        review: Some(review),
    };
    Some(match action {
        Action::Create => Payload::PrCreated(PrPayload { pull_request }),
        Action::Close { .. } => Payload::PrClosed(PrPayload { pull_request }),
        Action::Merge => Payload::PrMerged(PrPayload { pull_request }),
        Action::Reopen => Payload::PrReopened(PrPayload { pull_request }),
        Action::Label(label) => Payload::PrLabeled(labeled(pull_request, label)),
        Action::Unlabel(label) => Payload::PrUnlabeled(labeled(pull_request, label)),
        Action::Assign(assignee) => Payload::PrAssigned(assigned(pull_request, assignee)),
        Action::Unassign(assignee) => Payload::PrUnassigned(assigned(pull_request, assignee)),
        Action::Comment(comment) => Payload::PrCommentCreated(PrCommentPayload {
            pull_request,
            comment: Some(normalized_comment(comment)),
        }),
        Action::RequestReview(requested_reviewer) => {
            Payload::PrReviewRequested(PrReviewRequestPayload {
                pull_request,
                requested_reviewer,
            })
        }
        Action::SubmitReview(review) => Payload::PrReviewSubmitted(reviewed(pull_request, review)),
        Action::EditReview(review) => Payload::PrReviewUpdated(reviewed(pull_request, review)),
        Action::DismissReview(review) => Payload::PrReviewDismissed(reviewed(pull_request, review)),
        Action::ReviewComment(comment) => Payload::PrReviewCommentCreated(PrReviewCommentPayload {
            pull_request,
            comment: Some(normalized_comment(comment)),
            path: comment.path.clone(),
            review_id: comment.pull_request_review_id.map(|id| id.to_string()),
            in_reply_to_id: comment.in_reply_to_id.map(|id| id.to_string()),
            // `line` is null once later commits have made the comment outdated.
            line: comment.line.or(comment.original_line),
        }),
        Action::Synchronize { before, after } => {
            pull_request.head_sha = after.clone().or(pull_request.head_sha);
            Payload::PrSynchronize(PrSynchronizePayload {
                pull_request,
                before,
                after,
            })
        }
        _ => return None,
    })
}

/// A row has no description of its label; the item has, while it carries that label.
fn normalized_label(item: &Item, label: Option<&Label>) -> Option<NormalizedLabel> {
    let label = label?;
    let description = item.labels.iter().find_map(|carried| match carried {
        ItemLabel::Whole(carried) if carried.name == label.name => carried.description.clone(),
        _ => None,
    });
    Some(NormalizedLabel {
        name: Some(label.name.clone()),
        color: label.color.clone(),
        description,
    })
}
