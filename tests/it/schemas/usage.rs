//! Who gives and who takes each type.

use serde_json::{Value, json};

use crate::jira::rig::{Rig, column};
use crate::routing::Api;
use crate::support::TestApp;

#[test]
fn each_type_lists_its_producers_and_consumers() {
    let rig = Rig::new();
    let app = &rig.app;
    let everything = app.subscribe(json!({"name": "All"}));
    app.subscribe(
        json!({"name": "Some", "enabled": false, "eventTypes": ["push", "source.failing"]}),
    );

    let all = app.read("/schemas/usage");
    let all = all.as_array().unwrap();
    let types = app.read("/schemas/events");
    assert_eq!(
        column(all, "/type"),
        column(types.as_array().unwrap(), "/type")
    );
    let of = |name: &str| all.iter().find(|it| it["type"] == name).unwrap();
    assert_eq!(
        *of("issue.closed"),
        json!({
            "type": "issue.closed",
            "producers": [{"id": "site", "name": "Site", "enabled": false}],
            "consumers": [
                {"id": everything, "name": "All", "enabled": true, "namesType": false, "topics": []},
            ],
        })
    );
    let names = |list: &Value| column(list.as_array().unwrap(), "/name");
    for (name, producers, consumers) in [
        ("push", json!([]), json!(["All", "Some"])),
        ("source.failing", json!(["Axiom"]), json!(["Some"])),
        ("secret.expiring", json!(["Axiom"]), json!([])),
    ] {
        assert_eq!(names(&of(name)["producers"]), producers, "{name}");
        assert_eq!(names(&of(name)["consumers"]), consumers, "{name}");
    }
}

#[test]
fn a_subscription_lists_each_of_its_topics_once() {
    let app = TestApp::start();
    let to =
        |topic: Option<&str>| json!({"type": "kafka", "brokers": ["127.0.0.1:1"], "topic": topic});
    let routing = [to(Some("team")), to(None), to(Some("team"))];
    app.subscribe(json!({"enabled": false, "eventTypes": ["push"], "routing": routing}));
    let all = app.read("/schemas/usage");
    let push = (all.as_array().unwrap().iter()).find(|it| it["type"] == "push");
    assert_eq!(
        push.unwrap()["consumers"][0]["topics"],
        json!(["axiom.push", "team"])
    );
}
