//! What saving or testing a source warns of, and two edits of one source.

use axiom::internals::simulator::Fault;
use serde_json::{Value, json};

use crate::jira::rig::{Rig, assert_mentions, is_search};
use crate::support::{TestApp, request};

fn warnings(reply: &Value) -> Vec<&str> {
    let listed = reply["warnings"].as_array().into_iter().flatten();
    listed.map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn a_project_that_another_source_reads_is_warned_of() {
    let rig = Rig::new();
    assert_eq!(warnings(&rig.test_connection(json!({}))), [""; 0]);
    let second = json!({"id": "second", "name": "Second", "projects": ["WEB"]});
    let tested = rig.test_connection(second.clone());
    let created = rig.app.post("/event-sources", rig.draft(second));
    let created = created.expect(201);
    assert_eq!(warnings(&tested), warnings(&created));
    assert_eq!(warnings(&created).len(), 1);
    assert_mentions(warnings(&created)[0], &["WEB", "Site", "twice"]);
    let coverage = rig.app.get(&rig.path("/coverage")).expect(200);
    assert_eq!(coverage[0]["alsoReadBy"], json!([]));
    assert_eq!(coverage[1]["alsoReadBy"], json!(["Second"]));

    let elsewhere = json!({"id": "third", "baseUrl": "http://127.0.0.1:1"});
    let created = rig.app.post("/event-sources", rig.draft(elsewhere));
    assert_eq!(warnings(&created.expect(201)), [""; 0]);
}

#[test]
fn two_spellings_of_one_repository_are_one() {
    let app = TestApp::start();
    let create = |id: &str, base_url: &str, repository: &str| {
        let source = json!({
            "id": id, "name": id, "sourceType": "github", "baseUrl": base_url,
            "configuration": {"repositories": [repository]},
        });
        app.post("/event-sources", source).expect(201)
    };
    create("first", "http://127.0.0.1:1", "Acme/Shop");
    let second = create("second", "http://127.0.0.1:1/api/v3", "acme/shop");
    assert_mentions(warnings(&second)[0], &["acme/shop", "first"]);
}

#[test]
fn a_field_that_the_site_lacks_is_warned_of_and_the_sites_own_are_offered() {
    let rig = Rig::new();
    let misspelt = json!({"enabled": true, "extraFields": ["Storey Points", "team"]});
    let tested = rig.test_connection(misspelt.clone());
    let offered = tested["fields"].as_array().unwrap();
    assert!(offered.contains(&json!("Story Points")), "{offered:?}");
    let saved = rig.app.put(&rig.path(""), rig.draft(misspelt)).expect(200);
    assert_eq!(warnings(&tested), warnings(&saved));
    assert_eq!(warnings(&saved).len(), 1);
    assert_mentions(warnings(&saved)[0], &["Storey Points", "Story Points"]);
}

#[test]
fn a_site_that_cannot_be_asked_keeps_no_source_from_being_saved() {
    let rig = Rig::new();
    rig.jira.server().intercept(|_| Some(Fault::Status(500)));
    let edit = rig.draft(json!({"enabled": true, "extraFields": ["Team"]}));
    let saved = rig.app.put(&rig.path(""), edit).expect(200);
    assert_mentions(warnings(&saved)[0], &["could not be checked"]);
}

#[test]
fn a_token_that_sees_a_project_and_may_not_search_it_fails_the_test() {
    let rig = Rig::new();
    (rig.jira.server()).intercept(|it| is_search(it).then_some(Fault::Status(403)));
    let report = rig.test_connection(json!({}));
    assert_eq!(report["ok"], false);
    assert_mentions(report["message"].as_str().unwrap(), &["WEB"]);
}

#[test]
fn an_edit_of_an_older_version_is_refused_and_one_of_no_version_is_not() {
    let rig = Rig::new();
    let rename = |name: &str, version: &Value| {
        let (token, version) = (format!("Bearer {}", rig.app.token), version.to_string());
        let headers = [("Authorization", &*token), ("If-Match", &*version)];
        let body = rig.draft(json!({"name": name})).to_string();
        request(
            "PUT",
            &rig.app.url_of(&rig.path("")),
            &headers,
            body.as_bytes(),
        )
        .unwrap()
    };
    let read = || rig.app.get(&rig.path("")).expect(200);
    let opened = read()["modifiedOn"].take();
    // A poll is no edit.
    rig.poll();
    rename("First", &opened).expect(200);
    rename("Second", &opened).error(412);
    assert_eq!(read()["name"], "First");
    rename("Second", &read()["modifiedOn"]).expect(200);
    rig.app.put(&rig.path(""), rig.source.clone()).expect(200);
    assert_eq!(read()["name"], "Site");
}
