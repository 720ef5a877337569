//! The members that each type began with, written out apart from the schemas and the structs.
//!
//! `*` marks a required member, and `?` one that may be null.

use std::collections::BTreeSet;

use axiom::internals::schema::Repository;
use serde_json::Value;

const TIMESTAMP: &str = r"^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d+)?Z$";

const ENVELOPE: &str = "$schema: string; id* sourceEventId* source* eventSourceId* ref*: string; \
    timestamp*: timestamp; actor: Actor?; sourceData: anything; createdOn: timestamp; \
    validationErrors: string[]";

const ITEM: &str = "number* title* url*: string; state*: open|closed; \
    body stateDetail milestone: string?; author: Actor?; assignees: Actor[]; labels: string[]; \
    createdAt updatedAt closedAt: timestamp?";

/// Types, then their members besides `type`, `issue` and `pullRequest`.
const PAYLOADS: &str = "\
issue.created issue.closed issue.reopened pr.created pr.closed pr.merged pr.reopened =
issue.updated = change: Change?
issue.assigned issue.unassigned pr.assigned pr.unassigned = assignee: Actor?
issue.labeled issue.unlabeled pr.labeled pr.unlabeled = label: Label?
issue.comment.created issue.comment.updated issue.comment.deleted pr.comment.created = comment: Comment?
pr.review_requested = requestedReviewer: Actor?
pr.review.submitted pr.review.updated pr.review.dismissed = review: Review?
pr.review.comment.created = comment: Comment?; path reviewId inReplyToId: string?; line: integer?
pr.synchronize = before after: string?
push = ref branch beforeSha afterSha: string?; forced: boolean?; commits: Commit[]?
branch.created tag.created = ref defaultBranch: string?
branch.deleted = ref: string?
release.published = tagName name body url: string?; isDraft isPrerelease: boolean?; author: Actor?; \
    createdAt publishedAt: timestamp?";

fn definition(name: &str) -> Option<String> {
    let members = match name {
        "Actor" => "login displayName avatarUrl url: string?",
        "Change" => "field from to: string?; author: Actor?",
        "Label" => "name color description: string?",
        "Comment" => "id body url: string?; author: Actor?; createdAt updatedAt: timestamp?",
        "Review" => {
            "id body url: string?; state: approved|changes_requested|commented|dismissed?; \
             author: Actor?; submittedAt: timestamp?"
        }
        "CommitAuthor" => "name email: string?",
        "Commit" => "sha message url: string?; author: CommitAuthor?",
        "Issue" => ITEM,
        "PullRequest" => &format!(
            "{ITEM}; headBranch baseBranch headSha: string?; isDraft isMerged: boolean?; \
             mergedAt: timestamp?; mergedBy: Actor?; additions deletions changedFiles: integer?"
        ),
        _ => return None,
    };
    Some(members.to_owned())
}

#[test]
fn each_of_the_31_types_began_with_exactly_these_members() {
    let repository = Repository::embedded();
    let mut seen = BTreeSet::new();
    for (names, others) in PAYLOADS.lines().map(|row| row.split_once('=').unwrap()) {
        for name in names.split_whitespace() {
            let subject = match name.split('.').next() {
                Some("issue") => "issue*: Issue",
                Some("pr") => "pullRequest*: PullRequest",
                _ => "",
            };
            let mut expected = BTreeSet::new();
            let envelope = format!("{ENVELOPE}; type*: {name}; payload*: object");
            expand("$", &envelope, &mut expected);
            let payload = format!("type*: {name}; {subject}; {others}");
            expand("$.payload*", &payload, &mut expected);

            let released = repository.schema_at(&format!("/axiom/{name}/1.0.0"));
            let mut found = BTreeSet::new();
            outline("$", &released.unwrap().unwrap().json, &mut found);
            let differing: Vec<_> = found.symmetric_difference(&expected).collect();
            assert!(differing.is_empty(), "{name}: {differing:#?}");
            seen.insert(name);
        }
    }
    assert_eq!(seen.len(), 31);
}

/// Adds a line such as `$.payload*.issue*.body: string?` for each member, at any depth.
fn expand(parent: &str, members: &str, lines: &mut BTreeSet<String>) {
    for (names, kind) in members.split(';').filter_map(|it| it.split_once(": ")) {
        for name in names.split_whitespace() {
            expand_value(&format!("{parent}.{name}"), kind, lines);
        }
    }
}

fn expand_value(place: &str, kind: &str, lines: &mut BTreeSet<String>) {
    let (mut kind, null) = kind.strip_suffix('?').map_or((kind, ""), |it| (it, "?"));
    if let Some(item) = kind.strip_suffix("[]") {
        expand_value(&format!("{place}[]"), item, lines);
        kind = "array";
    } else if let Some(members) = definition(kind) {
        expand(place, &members, lines);
        kind = "object";
    }
    lines.insert(format!("{place}: {kind}{null}"));
}

/// The same lines, read from a schema.
fn outline(place: &str, schema: &Value, lines: &mut BTreeSet<String>) {
    let members = schema["properties"].as_object().into_iter().flatten();
    let members = members.map(|(name, member)| {
        let is_required = words(&schema["required"]).contains(&name.as_str());
        let star = if is_required { "*" } else { "" };
        (format!("{place}.{name}{star}"), member)
    });
    let items = schema.get("items").map(|it| (format!("{place}[]"), it));
    for (place, inner) in members.chain(items) {
        lines.insert(format!("{place}: {}", kind_of(inner)));
        outline(&place, inner, lines);
    }
}

fn kind_of(schema: &Value) -> String {
    let mut types = words(&schema["type"]);
    let null = if types.contains(&"null") { "?" } else { "" };
    types.retain(|it| *it != "null");
    let kind = match schema.get("const").or(schema.get("enum")) {
        Some(values) => words(values).join("|"),
        None if schema["pattern"] == TIMESTAMP => "timestamp".to_owned(),
        None if types.is_empty() => "anything".to_owned(),
        None => types.join("|"),
    };
    kind + null
}

fn words(one_or_many: &Value) -> Vec<&str> {
    match one_or_many {
        Value::Array(many) => many.iter().filter_map(Value::as_str).collect(),
        one => one.as_str().into_iter().collect(),
    }
}
