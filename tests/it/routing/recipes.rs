//! Each recipe, on the demo's events, against the same rule written in Rust.

use std::collections::BTreeSet;

use axiom::internals::filter::Filter;
use axiom::internals::simulator::{github, jira};
use serde_json::{Value, json};

use super::{Api, LONG_AGO, json_lines, list, merged, text};
use crate::support::{TestApp, eventually};

fn me(event: &Value) -> &'static str {
    match text(&event["source"]) {
        "jira" => jira::catalog::ME.account_id,
        _ => github::ACCOUNT,
    }
}

fn is_meant(recipe: &str, event: &Value) -> bool {
    let (kind, payload, data) = (
        text(&event["type"]),
        &event["payload"],
        &event["sourceData"],
    );
    let is_me = |actor: &Value| actor["login"] == me(event);
    let item = payload.get("issue").unwrap_or(&payload["pullRequest"]);
    let is_comment = kind.ends_with("comment.created");
    let is_of_interest = match recipe {
        "archive-everything" => return true,
        "assigned-to-me" => kind.ends_with(".assigned") && is_me(&payload["assignee"]),
        "mentioned" => {
            (is_comment || kind == "pr.review.submitted")
                && list(&data["mentions"]).contains(&json!(me(event)))
        }
        "review-requested" => is_me(&payload["requestedReviewer"]),
        "comment-on-my-item" => {
            is_comment && (is_me(&item["author"]) || list(&item["assignees"]).iter().any(is_me))
        }
        "top-priority-bug" => {
            kind == "issue.created"
                && data["issueType"]["name"] == "Bug"
                && data["priority"]["name"] == "Highest"
        }
        "issue-reopened" => kind == "issue.reopened",
        "release-published" => kind == "release.published",
        _ => panic!("{recipe} has no test"),
    };
    is_of_interest && !is_me(&event["actor"])
}

/// All that the demo has stored, after its sources were switched off.
fn settled_events(axiom: &TestApp) -> Vec<Value> {
    for source in list(&axiom.read("/event-sources")["items"]) {
        let path = format!("/event-sources/{}", text(&source["id"]));
        axiom
            .put(&path, merged(source.clone(), json!({"enabled": false})))
            .expect(200);
        let log = axiom.post(&format!("{path}/poll"), json!({})).expect(200);
        assert_eq!(log["status"], "success", "{log}");
    }
    let pages = (1..).map(|page| {
        list(&axiom.read(&format!("/stream/events?limit=500&page={page}"))["items"]).to_vec()
    });
    pages.take_while(|it| !it.is_empty()).flatten().collect()
}

#[test]
fn each_recipe_picks_what_its_name_says_and_skips_ones_own_actions() {
    let axiom = TestApp::start_with(&["--demo"], &[]);
    let events = settled_events(&axiom);
    let recipes = axiom.read("/internal/recipes");
    assert_eq!(list(&recipes).len(), 9);
    for recipe in list(&recipes) {
        let name = text(&recipe["id"]);
        let as_shipped = axiom.post("/subscriptions", recipe.clone()).expect(201);
        assert_eq!(as_shipped["warnings"], json!([]), "{name}");

        // Nothing fails in the demo. `notices::deliveries` tries this one.
        if name == "axiom-needs-attention" {
            continue;
        }
        let file = axiom.scratch(name);
        let replayed =
            json!({"processEventsFrom": LONG_AGO, "routing": [{"type": "archive", "path": file}]});
        let id = axiom.subscribe(merged(recipe.clone(), replayed));
        let health = eventually(name, || {
            Some(axiom.health(id))
                .filter(|it| it["isReplaying"] == false && it["counts"]["pending"] == 0)
        });
        assert_eq!(health["lastError"], Value::Null, "{name}");
        let lines = json_lines(file);
        let routed: BTreeSet<_> = lines
            .iter()
            .map(|it| text(&it["event"]["sourceEventId"]))
            .collect();
        let meant: Vec<_> = events.iter().filter(|it| is_meant(name, it)).collect();
        assert!(!meant.is_empty(), "the demo has nothing for {name}");
        assert_eq!(
            routed,
            meant.iter().map(|it| text(&it["sourceEventId"])).collect(),
            "{name}"
        );

        if recipe["routing"][0]["type"] == "notify" {
            let own = merged(meant[0].clone(), json!({"actor": {"login": me(meant[0])}}));
            let filter = Filter::parse(text(&recipe["filterExpression"])).unwrap();
            assert_eq!(
                filter.matches(own.to_string().as_bytes(), Some(me(&own))),
                Ok(false),
                "{name}"
            );
        }
    }
}
