//! Creating, reading, changing and deleting sources.

use serde_json::{Value, json};

use crate::jira::rig::{DAY, Rig, assert_mentions, column, new_site};
use crate::support::TestApp;

fn source(id: &str, changes: Value) -> Value {
    let mut source = json!({
        "id": id,
        "name": format!("The {id} site"),
        "sourceType": "jira",
        "baseUrl": "http://127.0.0.1:1",
        "configuration": {"projects": ["WEB"]},
    });
    let changes = changes.as_object().unwrap().clone();
    source.as_object_mut().unwrap().extend(changes);
    source
}

#[test]
fn a_source_gets_its_defaults_and_keeps_them_through_an_edit_and_a_restart() {
    let mut app = TestApp::start();
    let draft = source("web", json!({"baseUrl": " http://127.0.0.1:1// "}));
    let created = app.post("/event-sources", draft.clone()).expect(201);
    assert_eq!(created["enabled"], false);
    assert_eq!(created["pollInterval"], 60);
    assert_eq!(created["baseUrl"], "http://127.0.0.1:1");
    assert_eq!(created["ingestFrom"], created["createdOn"]);
    assert_mentions(&app.post("/event-sources", draft).error(409), &["web"]);

    let edit = json!({"name": "Renamed", "createdOn": "2001-01-01T00:00:00Z"});
    let edited = app.put("/event-sources/web", source("web", edit));
    let edited = edited.expect(200);
    assert_eq!(edited["name"], "Renamed");
    assert_eq!(edited["ingestFrom"], created["ingestFrom"]);
    assert_eq!(edited["createdOn"], created["createdOn"]);

    app.restart();
    assert_eq!(app.get("/event-sources/web").expect(200), edited);
    app.delete("/event-sources/web").expect(204);
    for path in ["", "/status", "/logs"] {
        app.get(&format!("/event-sources/web{path}")).error(404);
    }
    app.post("/event-sources/web/poll", json!({})).error(404);
    app.delete("/event-sources/web").error(404);
}

#[test]
fn a_bad_member_is_refused_by_name() {
    let app = TestApp::start();
    for (member, value) in [
        ("id", json!("")),
        ("id", json!("Web")),
        ("id", json!("a".repeat(64))),
        ("id", json!("health")),
        ("id", json!("test")),
        ("id", json!("system")),
        ("id", json!("intake")),
        ("name", json!(" ")),
        ("sourceType", json!("gitlab")),
        ("baseUrl", json!("example.atlassian.net")),
        ("baseUrl", json!("https://")),
        ("baseUrl", json!("http://me:token@127.0.0.1:1")),
        ("baseUrl", json!("http://127.0.0.1:1/?project=WEB")),
        ("pollInterval", json!(0)),
        ("pollInterval", json!(-1)),
        ("ingestFrom", json!("last week")),
        ("configuration", json!([])),
    ] {
        let reply = app.post("/event-sources", source("web", json!({member: value})));
        let message = reply.error(400);
        assert!(message.starts_with(member), "{value}: {message}");
    }
    assert_eq!(app.get("/event-sources").expect(200)["totalCount"], 0);
}

#[test]
fn a_missing_member_is_refused_by_name() {
    let app = TestApp::start();
    for member in ["id", "name", "sourceType", "baseUrl", "configuration"] {
        let mut draft = source("web", json!({}));
        draft.as_object_mut().unwrap().remove(member);
        assert_mentions(&app.post("/event-sources", draft).error(400), &[member]);
    }
}

#[test]
fn an_edit_keeps_the_status_and_what_was_read() {
    let mut rig = Rig::new();
    let id = rig.create("Long");
    (0..25).for_each(|_| _ = rig.comment(id, "Again"));
    rig.poll();
    let status = rig.status();
    rig.change_source(json!({"name": "Renamed", "description": "Ours", "projects": ["WEB"]}));
    assert_eq!(
        rig.app.get(&rig.path("")).expect(200)["description"],
        "Ours"
    );
    assert_eq!(rig.status(), status);
    rig.jira.server().take_requests();
    assert_eq!(rig.poll(), 0);
    let requests = rig.jira.server().take_requests();
    assert!(requests.iter().all(|it| !it.path.contains("/issue/")));
}

#[test]
fn the_list_is_filtered_and_paged() {
    let app = TestApp::start();
    let github = json!({"sourceType": "github", "configuration": {"repositories": ["a/b"]}});
    for (id, changes) in [("one", json!({})), ("two", json!({})), ("code", github)] {
        app.post("/event-sources", source(id, changes)).expect(201);
    }
    for (query, ids, total) in [
        ("", json!(["code", "one", "two"]), 3),
        ("filterName=TWO", json!(["two"]), 1),
        ("filterType=github", json!(["code"]), 1),
        ("page=2&limit=2", json!(["two"]), 3),
    ] {
        let page = app.get(&format!("/event-sources?{query}")).expect(200);
        assert_eq!(column(page["items"].as_array().unwrap(), "/id"), ids);
        assert_eq!(page["totalCount"], total);
    }
}

#[test]
fn deleting_keeps_the_events_unless_asked() {
    let mut rig = Rig::new();
    rig.create("Kept");
    rig.poll();
    rig.app.delete(&rig.path("")).expect(204);
    assert_eq!(rig.stored_count(), 1);
    rig.add_source(json!({}));
    assert_eq!(rig.poll(), 0);

    rig.app.delete(&rig.path("?deleteEvents=true")).expect(204);
    assert_eq!(rig.stored_count(), 0);
    rig.add_source(json!({}));
    assert_eq!(rig.poll(), 1);
}

#[test]
fn an_id_with_events_is_tied_to_its_site() {
    let (rig, elsewhere) = (Rig::new(), new_site());
    let moved = rig.draft(json!({"baseUrl": elsewhere.url()}));
    rig.app.put(&rig.path(""), moved.clone()).expect(200);
    rig.app.put(&rig.path(""), rig.source.clone()).expect(200);

    rig.create("Ties it");
    rig.poll();
    let refusal = rig.app.put(&rig.path(""), moved.clone()).error(409);
    assert_mentions(&refusal, &["baseUrl", "sameSite=true"]);
    rig.app.delete(&rig.path("")).expect(204);
    rig.app.post("/event-sources", moved.clone()).error(409);
    let vouched = rig.app.post("/event-sources?sameSite=true", moved);
    vouched.expect(201);
}

#[test]
fn a_source_added_under_retention_is_polled_and_verified_from_the_mark_on() {
    let mut rig = Rig::without_source(TestApp::start());
    let retention = json!({"eventRetentionDays": 7});
    rig.app.put("/system/retention", retention).expect(200);
    rig.create_old(1, DAY * 8);
    rig.create_old(1, DAY * 6);
    rig.add_source(json!({}));
    assert_eq!(rig.poll(), 1);
    rig.assert_verify_agrees();
}
