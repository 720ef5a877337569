//! Where the token and the email address come from, and what a connection test says.

use axiom::internals::simulator::jira::{EMAIL, TOKEN};
use serde_json::{Value, json};

use crate::jira::rig::{Rig, assert_mentions, column};
use crate::support::TestApp;

fn try_with(rig: &Rig, configuration: Value, token: Option<&str>) -> Value {
    let changes = json!({"configuration": configuration, "secretName": null, "token": token});
    rig.app
        .post("/event-sources/test", rig.draft(changes))
        .expect(200)
}

#[track_caller]
fn assert_refused(report: &Value, words: &[&str]) {
    assert_eq!(report["ok"], false, "{report}");
    assert_mentions(report["message"].as_str().unwrap(), words);
}

#[test]
fn the_email_is_the_configured_one_else_the_environments_else_the_tokens_own() {
    let rig = Rig::without_source(TestApp::start());
    let whole = format!("{EMAIL}:{TOKEN}");
    for configuration in [json!({}), json!({"email": " "}), json!({"email": EMAIL})] {
        assert_eq!(try_with(&rig, configuration, Some(&whole))["ok"], true);
    }
    assert_refused(&try_with(&rig, json!({}), Some(TOKEN)), &["JIRA_EMAIL"]);

    let rig = Rig::without_source(TestApp::start_with(&[], &[("JIRA_EMAIL", EMAIL)]));
    assert_eq!(try_with(&rig, json!({}), Some(TOKEN))["ok"], true);
    let other = try_with(&rig, json!({"email": "other@example.com"}), Some(TOKEN));
    assert_refused(&other, &["other@example.com", "Create a new one"]);
    assert_eq!(other["suggestedApiUrl"], Value::Null);
}

#[test]
fn the_default_token_goes_to_no_other_host_than_atlassians() {
    let rig = Rig::without_source(TestApp::start_with(&[], &[("JIRA_API_TOKEN", TOKEN)]));
    let secret = json!({"name": "JIRA_API_TOKEN", "value": TOKEN});
    rig.app.post("/secrets", secret).expect(201);
    assert_refused(
        &try_with(&rig, json!({"email": EMAIL}), None),
        &["secretName"],
    );
    assert_eq!(rig.jira.server().request_count(), 0);
}

#[test]
fn a_test_lists_every_project_and_names_one_that_is_not_seen() {
    let rig = Rig::without_source(TestApp::start());
    (0..120).for_each(|number| _ = rig.world().add_project(&format!("P{number}"), "More"));
    let configuration = json!({"email": EMAIL, "projects": ["WEB", "WBE"]});
    let report = try_with(&rig, configuration, Some(TOKEN));
    assert_refused(&report, &["122 projects", "project WBE"]);
    let scopes = report["scopes"].as_array().unwrap();
    assert_eq!(column(&scopes[..2], "/key"), json!(["WEB", "OPS"]));
}

#[test]
fn an_address_with_no_api_behind_it_is_named() {
    let rig = Rig::without_source(TestApp::start());
    let board = json!({"baseUrl": format!("{}/jira/software", rig.jira.url())});
    let report = rig.app.post("/event-sources/test", rig.draft(board));
    assert_refused(&report.expect(200), &["baseUrl"]);
}

#[test]
fn a_setting_of_the_wrong_shape_is_refused_by_its_path() {
    let rig = Rig::without_source(TestApp::start());
    for (change, path) in [
        (json!({"projects": "WEB"}), "configuration.projects:"),
        (
            json!({"projects": ["WEB", "W"]}),
            "configuration.projects[1]:",
        ),
        (json!({"projects": ["WEB\n"]}), "configuration.projects[0]:"),
        (json!({"extraFields": [7]}), "configuration.extraFields[0]:"),
        (json!({"apiUrl": "gateway"}), "configuration.apiUrl:"),
    ] {
        let message = rig.app.post("/event-sources", rig.draft(change)).error(400);
        assert_mentions(&message, &[path]);
    }
}
