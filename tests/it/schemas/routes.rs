//! The schemas as a running instance serves them.

use axiom::internals::event::EventType;
use serde_json::{Value, json};

use super::judge::assembled;
use crate::support::TestApp;

#[test]
fn every_type_is_served_with_its_versions() {
    let app = TestApp::start();
    let get = |path: &str| {
        app.get(&format!("/api/v1/schemas/events{path}"))
            .expect(200)
    };

    let mut names: Vec<_> = EventType::ALL.iter().map(|it| it.name()).collect();
    names.sort_unstable();
    let summaries = names
        .iter()
        .map(|name| json!({"type": name, "description": assembled(name)["description"]}));
    assert_eq!(get(""), summaries.collect::<Value>());

    for name in names {
        let current = get(&format!("/{name}"));
        assert_eq!(&current, assembled(name));
        let versions = get(&format!("/{name}/versions"));
        assert_eq!(versions[0], "1.0.0");
        let newest = versions.as_array().unwrap().last().unwrap();
        let released = get(&format!("/{name}/versions/{}", newest.as_str().unwrap()));
        assert_eq!(released["$id"], current["$id"]);
        assert!(!released.to_string().contains("\"$ref\""));
    }

    let changes = app.get("/internal/schemas/events/push/changes").expect(200);
    assert_eq!(
        changes[0],
        json!({"version": "1.0.0", "previousVersion": null, "compatibilityMode": null, "changes": []})
    );
}

#[test]
fn an_unknown_type_or_version_is_not_found() {
    let app = TestApp::start();
    for (path, cause) in [
        ("/api/v1/schemas/events/pull", "no event type \"pull\""),
        ("/api/v1/schemas/events/pull/versions", "no event type"),
        (
            "/api/v1/schemas/events/pull/versions/1.0.0",
            "no event type",
        ),
        ("/internal/schemas/events/pull/changes", "no event type"),
        ("/api/v1/schemas/events/push/versions/9.0.0", "no version"),
        (
            "/api/v1/schemas/events/push/versions/descriptor",
            "no version",
        ),
    ] {
        let message = app.get(path).error(404);
        assert!(message.contains(cause), "{path}: {message}");
    }
}
