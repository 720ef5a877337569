//! Says in plain words who did what.

use crate::event::{
    Actor, Change, Event, NormalizedLabel, NormalizedReview, Payload, PushPayload, ReviewState,
};

const MAX_TITLE_CHARS: usize = 200;
const MAX_VALUE_CHARS: usize = 60;

/// One line such as `Sample Ana closed WEB-1: Fix the login page`. It holds no control character,
/// but is otherwise the source's text: whoever shows it escapes it for that place.
pub fn sentence(event: &Event) -> String {
    let who = name(event.actor.as_ref());
    let deed = deed(event, &subject(event));
    match event.payload.item().map(|it| it.title.trim()) {
        None | Some("") => format!("{who} {deed}"),
        Some(title) => format!("{who} {deed}: {}", one_line(title, MAX_TITLE_CHARS)),
    }
}

fn deed(event: &Event, it: &str) -> String {
    use Payload::*;
    match &event.payload {
        IssueCreated(_) => format!("created {it}"),
        PrCreated(_) => format!("opened {it}"),
        IssueClosed(_) | PrClosed(_) => format!("closed {it}"),
        IssueReopened(_) | PrReopened(_) => format!("reopened {it}"),
        PrMerged(_) => format!("merged {it}"),
        IssueUpdated(members) => changed(members.change.as_ref(), it),
        IssueAssigned(members) => format!("assigned {} to {it}", person(&members.assignee)),
        PrAssigned(members) => format!("assigned {} to {it}", person(&members.assignee)),
        IssueUnassigned(members) => format!("unassigned {} from {it}", person(&members.assignee)),
        PrUnassigned(members) => format!("unassigned {} from {it}", person(&members.assignee)),
        IssueLabeled(members) => format!("added {} to {it}", label(&members.label)),
        PrLabeled(members) => format!("added {} to {it}", label(&members.label)),
        IssueUnlabeled(members) => format!("removed {} from {it}", label(&members.label)),
        PrUnlabeled(members) => format!("removed {} from {it}", label(&members.label)),
        IssueCommentCreated(_) | PrCommentCreated(_) => format!("commented on {it}"),
        IssueCommentUpdated(_) => format!("edited a comment on {it}"),
        IssueCommentDeleted(_) => format!("deleted a comment on {it}"),
        PrReviewRequested(members) => {
            format!(
                "asked {} to review {it}",
                person(&members.requested_reviewer)
            )
        }
        PrReviewSubmitted(members) => format!("{} {it}", verdict(members.review.as_ref())),
        PrReviewUpdated(_) => format!("edited a review of {it}"),
        PrReviewDismissed(_) => format!("dismissed a review of {it}"),
        PrReviewCommentCreated(members) => {
            let place = value(&members.path).unwrap_or_else(|| "the code".to_owned());
            format!("commented on {place} in {it}")
        }
        PrSynchronize(_) => format!("pushed to {it}"),
        Push(members) => format!("{} in {it}", pushed(members)),
        BranchCreated(members) => format!("created {} in {it}", named("branch", &members.git_ref)),
        TagCreated(members) => format!("created {} in {it}", named("tag", &members.git_ref)),
        BranchDeleted(members) => format!("deleted {} in {it}", named("branch", &members.git_ref)),
        Custom(members) => format!(
            "sent {} to {it}",
            one_line(&members.type_name, MAX_VALUE_CHARS)
        ),
        ReleasePublished(members) => {
            let title = value(&members.name).or_else(|| value(&members.tag_name));
            format!("published {} of {it}", named("release", &title))
        }
    }
}

/// `WEB-1`, `acme/shop#12`, or the repository alone for what is about no item.
fn subject(event: &Event) -> String {
    let source_data: serde_json::Value = event.source_data.parse().unwrap_or_default();
    let repository = source_data["repository"]["fullName"].as_str();
    let subject = match (repository, event.payload.item()) {
        (Some(repository), Some(item)) => format!("{repository}#{}", item.number),
        (None, Some(item)) => item.number.clone(),
        (Some(repository), None) => repository.to_owned(),
        (None, None) => event.event_source_id.to_string(),
    };
    one_line(&subject, MAX_TITLE_CHARS)
}

fn changed(change: Option<&Change>, it: &str) -> String {
    let Some((field, change)) = change.and_then(|it| Some((value(&it.field)?, it))) else {
        return format!("updated {it}");
    };
    let is_prose = ["description", "body", "summary", "title"].contains(&field.as_str());
    match value(&change.to) {
        Some(to) if !is_prose => format!("changed the {field} of {it} to {to}"),
        _ => format!("changed the {field} of {it}"),
    }
}

fn verdict(review: Option<&NormalizedReview>) -> &'static str {
    match review.and_then(|it| it.state) {
        Some(ReviewState::Approved) => "approved",
        Some(ReviewState::ChangesRequested) => "requested changes to",
        _ => "reviewed",
    }
}

fn pushed(push: &PushPayload) -> String {
    let verb = match push.forced {
        Some(true) => "force-pushed",
        _ => "pushed",
    };
    let branch = value(&push.branch).unwrap_or_else(|| "a branch".to_owned());
    match push.commits.as_ref().map_or(0, Vec::len) {
        0 => format!("{verb} to {branch}"),
        1 => format!("{verb} 1 commit to {branch}"),
        count => format!("{verb} {count} commits to {branch}"),
    }
}

fn known_name(actor: Option<&Actor>) -> Option<String> {
    actor.and_then(|it| value(&it.display_name).or_else(|| value(&it.login)))
}

fn name(actor: Option<&Actor>) -> String {
    known_name(actor).unwrap_or_else(|| "Someone".to_owned())
}

fn person(actor: &Option<Actor>) -> String {
    known_name(actor.as_ref()).unwrap_or_else(|| "someone".to_owned())
}

fn label(label: &Option<NormalizedLabel>) -> String {
    named("label", label.as_ref().map_or(&None, |it| &it.name))
}

fn named(kind: &str, name: &Option<String>) -> String {
    match value(name) {
        Some(name) => format!("the {kind} {name}"),
        None => format!("a {kind}"),
    }
}

fn value(text: &Option<String>) -> Option<String> {
    Some(one_line(text.as_deref()?, MAX_VALUE_CHARS)).filter(|it| !it.is_empty())
}

/// Collapses white space, and drops what could steer a terminal or reorder the words around it.
pub(super) fn one_line(text: &str, max_chars: usize) -> String {
    let is_gap = |it: char| {
        it.is_whitespace()
            || it.is_control()
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut characters = text
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .flat_map(|word| [' '].into_iter().chain(word.chars()))
        .skip(1);
    let mut line: String = characters.by_ref().take(max_chars).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}
