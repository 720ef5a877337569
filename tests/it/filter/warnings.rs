//! What parses, but can never match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use axiom::internals::event::EventType;
use axiom::internals::schema::{CustomSchema, Registry};
use serde_json::{Value, json};

use super::parse;
use crate::support::TestApp;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::load().unwrap());

#[track_caller]
pub fn check(expression: &str, types: &[EventType], expected: &[&str]) {
    let warnings = parse(expression).warnings(
        &REGISTRY,
        &Vec::from_iter(types.iter().map(|&it| it.into())),
        &[],
    );
    assert_eq!(
        Vec::from_iter(warnings.iter().map(ToString::to_string)),
        expected,
        "{expression}"
    );
}

#[test]
fn a_misspelt_path_suggests_the_nearest() {
    check(
        "event.payload.issue.titel.contains('x') || event['paylod'].a.b",
        &[],
        &[
            "column 21: `event.payload.issue` has no `titel`; did you mean `title`?",
            "column 50: `event` has no `paylod`; did you mean `payload`?",
        ],
    );
    check(
        "empty event.title",
        &[EventType::IssueCreated],
        &["column 13: `event` has no `title`; did you mean `event.payload.issue.title`?"],
    );
    check(
        "event.payload.issue.labels.name == 'x' || event.ref.host == 'x'",
        &[],
        &[
            "column 28: `event.payload.issue.labels` is a list and has no `name`; use `[0]`, `.size()`, `.contains(…)` or `.stream()`",
            "column 53: `event.ref` is a string and has no `host`",
        ],
    );
}

#[test]
fn a_path_needs_only_one_of_the_chosen_types() {
    let expression = "event.payload.pullRequest.isDraft";
    check(expression, &[], &[]);
    check(expression, &[EventType::Push, EventType::PrMerged], &[]);
    check(
        expression,
        &[EventType::IssueCreated],
        &[
            "column 15: none of the chosen event types has `event.payload.pullRequest`, though `pr.created` does; did you mean `issue`?",
        ],
    );
}

#[test]
fn lambda_parameters_and_items_are_followed() {
    let misspelt = |column| {
        format!(
            "column {column}: `event.payload.issue.assignees[…]` has no `logn`; did you mean `login`?"
        )
    };
    check(
        "event.payload.issue.assignees.stream().anyMatch(a -> a.logn == me)",
        &[],
        &[&misspelt(56)],
    );
    check(
        "event.payload.issue.assignees[0].logn == me",
        &[],
        &[&misspelt(34)],
    );
    check(
        "event.payload.commits.stream().filter(c -> true).map(c -> c.author).toList().get(0).mail == ''",
        &[],
        &["column 85: `event.payload.commits[…].author` has no `mail`; did you mean `email`?"],
    );
}

#[test]
fn a_type_name_that_does_not_exist_suggests_ours() {
    let wrong = |column, written, meant| {
        format!("column {column}: `event.type` is never '{written}'; did you mean '{meant}'?")
    };
    check(
        "event.type == 'issue.opened'",
        &[],
        &[&wrong(15, "issue.opened", "issue.created")],
    );
    check(
        "'pull_request.closed' ne event.type",
        &[],
        &[&wrong(1, "pull_request.closed", "pr.closed")],
    );
    check(
        "{'push', 'pr.merge'}.contains(event.type)",
        &[],
        &[&wrong(10, "pr.merge", "pr.merged")],
    );
    check(
        "event.type.equals('PUSH')",
        &[],
        &[&wrong(19, "PUSH", "push")],
    );
    check(
        "event.type.startsWith('pr.')",
        &[EventType::Push],
        &[
            "column 23: `event.type` never starts with 'pr.' here, since `pr.created` is not among the chosen event types",
        ],
    );
}

#[test]
fn a_value_outside_an_enum_lists_the_right_ones() {
    check(
        "event.payload.issue.state == 'opened'",
        &[],
        &[
            "column 30: `event.payload.issue.state` is never 'opened'; did you mean 'open'? It is one of: closed, open",
        ],
    );
    check(
        "event.payload.review.state.equalsIgnoreCase('APPROVED')",
        &[],
        &[],
    );
}

#[test]
fn a_value_of_the_wrong_kind_says_what_to_use() {
    check(
        "event.actor == me",
        &[],
        &["column 16: `event.actor` is an object, not a string; compare its `login`"],
    );
    check(
        "event.payload.issue.assignees.contains(me)",
        &[],
        &[
            "column 40: `event.payload.issue.assignees[…]` is an object, not a string; compare its `login`",
        ],
    );
    check(
        "event.payload.issue.labels.length() > 0",
        &[],
        &[
            "column 28: `event.payload.issue.labels` is a list, which has no method `length`; did you mean `size`?",
        ],
    );
    check(
        "event.payload.issue.labels.anyMatch(l -> true)",
        &[],
        &["column 28: `event.payload.issue.labels` is not a stream; write `.stream().anyMatch(…)`"],
    );
    check(
        "event.ref",
        &[],
        &["column 1: `event.ref` is a string, but only `true` matches; compare it with something"],
    );
}

#[test]
fn what_can_match_has_no_warning() {
    for expression in [
        "",
        "event.sourceData.components.stream().anyMatch(x -> x.name == 'y')",
        "event.sourceData.historyIncomplete",
        "event.sourceData.extraFields['Any name'] == 'x'",
        "event.source == 'gitlab' || event.actor == null || empty event.validationErrors",
        "event.type.matches('(issue|pr)\\\\.closed') && event.type.contains('comment')",
        "event.payload.issue.labels['0'] == 'bug' && event.payload[event.source].x == 1",
    ] {
        check(expression, &[], &[]);
    }
}

#[test]
fn a_path_under_source_data_is_checked_too() {
    check(
        "event.sourceData.priorty.name == 'High' || event.sourceData.issueType.nam == 'Bug'",
        &[],
        &[
            "column 18: `event.sourceData` has no `priorty`; did you mean `priority`?",
            "column 71: `event.sourceData.issueType` has no `nam`; did you mean `name`?",
        ],
    );
    check(
        "event.sourceData.priority == 'High'",
        &[EventType::IssueCreated],
        &["column 30: `event.sourceData.priority` is an object, not a string; compare its `name`"],
    );
    check(
        "event.sourceData.fullName == 'a/b'",
        &[EventType::Push],
        &[
            "column 18: `event.sourceData` has no `fullName`; did you mean `event.sourceData.repository.fullName`?",
        ],
    );
}

#[test]
fn a_custom_type_has_the_members_that_its_schema_names_or_hints_at() {
    let registry = Registry::load().unwrap();
    let schema = json!({"type": "object", "required": ["id"], "properties": {
        "stage": {"enum": ["test", "live"]},
        "labels": {"type": "object"},
        "counts": {"properties": {"a": {}}, "patternProperties": {"^x": {}}, "additionalProperties": false},
    }});
    let schema = CustomSchema::new("build/done", "1.0.0".parse().unwrap(), &schema);
    registry.set_custom_types([schema.unwrap().into()]);
    let warnings = |path: &str| {
        let filter = parse(&format!("event.{path} == 'live'"));
        let warnings = filter.warnings(&registry, &["custom.build.done".into()], &[]);
        Vec::from_iter(warnings.into_iter().map(|it| it.message))
    };
    for member in ["stage", "id", "$schema", "labels.any", "counts.x1"] {
        assert_eq!(warnings(&format!("payload.data.{member}")), [""; 0]);
    }
    assert_eq!(
        warnings("payload.data.stag"),
        ["`event.payload.data` has no `stag`; did you mean `stage`?"]
    );
    assert_eq!(warnings("sourceData.nothing").len(), 1);
}

#[test]
fn a_custom_type_without_a_schema_is_not_said_to_lack_a_member() {
    let filter = parse("event.payload.data.stage == 'live'");
    let warnings = filter.warnings(&REGISTRY, &["custom.build.gone".into()], &[]);
    assert!(warnings.is_empty(), "{warnings:?}");
}

fn paths_in(value: &Value, path: String, paths: &mut BTreeSet<String>) {
    for (name, member) in value.as_object().into_iter().flatten() {
        paths_in(member, format!("{path}['{name}']"), paths);
    }
    for item in value.as_array().into_iter().flatten() {
        paths_in(item, format!("{path}[0]"), paths);
    }
    paths.insert(path);
}

#[test]
fn each_path_that_the_sources_write_is_known_and_extra_fields_are_those_configured() {
    let app = TestApp::start();
    app.post("/internal/sample-data", json!({})).expect(201);
    app.cli(&["poll"]).expect(0);
    let warnings = |path: &str, types: Value| {
        let request = json!({"expression": format!("empty {path}"), "eventTypes": types});
        app.post("/internal/expressions/check", request).expect(200)["warnings"].take()
    };
    let mut paths = BTreeMap::<String, BTreeSet<String>>::new();
    for line in app.cli(&["events"]).expect(0).lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        let of_type = paths
            .entry(event["type"].as_str().unwrap().into())
            .or_default();
        paths_in(&event["sourceData"], "event.sourceData".into(), of_type);
    }
    assert!(paths.len() > 15, "{paths:?}");
    for (event_type, paths) in paths {
        let all = Vec::from_iter(paths).join(" || empty ");
        assert_eq!(warnings(&all, json!([event_type])), json!([]));
    }

    let mut source = app.get("/event-sources/sample-jira").expect(200);
    source["configuration"]["extraFields"] = json!(["Story Points"]);
    app.put("/event-sources/sample-jira", source).expect(200);
    let of_field = |name| {
        warnings(
            &format!("event.sourceData.extraFields['{name}']"),
            json!([]),
        )
    };
    assert_eq!(of_field("Story Points"), json!([]));
    assert_eq!(
        of_field("Story points")[0]["message"],
        "`event.sourceData.extraFields` has no `Story points`; did you mean `Story Points`?"
    );
}
