//! Events from the user's own programs, through the real binary.

mod bad_input;
mod emit;
mod encodings;
mod lifecycle;
mod schemas;
mod sending;
mod topics;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Reply, TestApp, request};

const TOKEN: &str = "the-token-of-ci";
const TITLE: &str = "ci/deploy/finished";
const URI: &str = "/ci/deploy/finished/1.0.0";
const TYPE: &str = "custom.ci.deploy.finished";

/// An instance with the intake source `ci`, whose folder has one version of [`TITLE`].
struct Rig {
    app: TestApp,
}

impl Rig {
    fn start() -> Self {
        Self::on(TestApp::start())
    }

    fn on(app: TestApp) -> Self {
        let rig = Self { app };
        rig.release("ci", TITLE, "1.0.0", deploy_members());
        rig.add_source("ci");
        rig
    }

    /// Its token is `the-token-of-` and its id, and its folder is named after it too.
    fn add_source(&self, id: &str) {
        fs::create_dir_all(self.folder(id)).unwrap();
        let secret = json!({"name": id, "value": format!("the-token-of-{id}")});
        self.app.post("/secrets", secret).expect(201);
        let source = json!({
            "id": id, "name": id, "sourceType": "intake", "enabled": true, "secretName": id,
            "configuration": {"schemaDirs": [self.folder(id)]},
        });
        let saved = self.app.post("/event-sources", source).expect(201);
        assert_eq!(saved["warnings"], Value::Null);
    }

    fn folder(&self, id: &str) -> PathBuf {
        self.app.scratch(format!("schemas-of-{id}"))
    }

    fn release(&self, id: &str, title: &str, version: &str, members: Value) -> PathBuf {
        let schema = json!({
            "$schema": "https://json-schema.org/draft-07/schema#",
            "$id": format!("/{title}/{version}"), "title": title, "description": "A deployment ended.",
            "type": "object", "required": ["service"], "properties": members,
            "examples": [{"$schema": format!("/{title}/{version}"), "service": "shop"}],
        });
        let file = self.folder(id).join(format!("{title}/{version}.json"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, schema.to_string()).unwrap();
        file
    }

    fn send(&self, events: &Value) -> Reply {
        self.send_text(&events.to_string())
    }

    fn send_text(&self, body: &str) -> Reply {
        self.send_as(TOKEN, "ci/v1/events", body.as_bytes())
    }

    fn send_as(&self, token: &str, path: &str, body: &[u8]) -> Reply {
        let url = format!("{}/intake/{path}", self.app.url);
        let headers = [("Authorization", &*format!("Bearer {token}"))];
        request("POST", &url, &headers, body).unwrap()
    }

    /// Why one event is refused.
    #[track_caller]
    fn refusal_of(&self, event: &Value) -> String {
        let reply = self.send(event).expect(400);
        text(&reply["invalid"][0]["context"]["errorsText"]).to_owned()
    }

    /// Newest first.
    fn events(&self) -> Vec<Value> {
        self.list("/stream/events?limit=500", "/items")
    }

    fn count(&self) -> Value {
        self.app.get("/stream/events").expect(200)["totalCount"].take()
    }

    fn refusals(&self) -> Vec<Value> {
        self.list("/event-sources/ci/refusals", "")
    }

    fn custom_types(&self) -> Vec<String> {
        let all = self.list("/schemas/events", "").into_iter();
        let names = all.map(|it| text(&it["type"]).to_owned());
        names.filter(|it| it.starts_with("custom.")).collect()
    }

    fn list(&self, path: &str, pointer: &str) -> Vec<Value> {
        let reply = self.app.get(path).expect(200);
        reply.pointer(pointer).unwrap().as_array().unwrap().clone()
    }

    fn edit_source(&self, member: &str, value: Value) -> Reply {
        let mut source = self.app.get("/event-sources/ci").expect(200);
        source[member] = value;
        self.app.put("/event-sources/ci", source)
    }
}

fn deploy_members() -> Value {
    json!({"service": {"type": "string"}, "stage": {"enum": ["test", "live"]}})
}

fn deploy(id: impl ToString) -> Value {
    json!({"$schema": URI, "service": "shop", "stage": "live", "meta": {"id": id.to_string()}})
}

fn with(mut event: Value, member: &str, value: impl Into<Value>) -> Value {
    event[member] = value.into();
    event
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn assert_says(said: &str, expected: &str) {
    assert!(said.contains(expected), "{expected:?} is not in:\n{said}");
}
