//! An instance in this process, into which a test stores whatever events it likes.

use std::sync::Arc;

use axiom::internals::service::Service;

use axiom::internals::base::DataDir;

use axiom::internals::api;
use axiom::internals::app::Instance;
use axiom::internals::base::clock;
use axiom::internals::event::{
    Actor, IssuePayload, NewEvent, NormalizedIssue, Payload, RawJson, Timestamp,
};
use axiom::internals::ingest::{Batch, Destination, Ingest};
use axiom::internals::schema::Registry;
use axiom::internals::store::SourceFacts;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::{Api, bytes_for, text};
use crate::support::{Reply, eventually, request};

pub const SOURCE: &str = "tracker";
const TOKEN: &str = "token-of-the-rig";

pub struct Rig {
    pub app: Arc<Service>,
    pub url: String,
    _server: Runtime,
    pub folder: TempDir,
}

impl Rig {
    pub fn start() -> Self {
        let rig = Self::paused();
        rig.app.start().unwrap();
        rig
    }

    /// Answers requests, but routes nothing before `app.start()`.
    pub fn paused() -> Self {
        Self::paused_with(Registry::load().unwrap())
    }

    pub fn paused_with(registry: Registry) -> Self {
        let folder = TempDir::new().unwrap();
        let data_dir = DataDir::create(folder.path().join("data")).unwrap();
        let app = Service::with_registry(data_dir, registry, &drop).unwrap();
        let mut builder = Builder::new_multi_thread();
        let server = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = server
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let instance = Instance::new(url.clone(), TOKEN.to_owned(), None);
        let router = api::router(Arc::clone(&app), Arc::new(instance));
        server.spawn(async { axum::serve(listener, router).await });
        Self {
            app,
            url,
            _server: server,
            folder,
        }
    }

    pub fn store(&self, events: impl IntoIterator<Item = NewEvent>) {
        store(&self.app, events, Timestamp::MIN);
    }

    pub fn change_source(&self, change: impl FnOnce(&mut SourceFacts)) {
        let store = &self.app.store;
        store
            .write(|tx| SourceFacts::change(tx, &SOURCE.into(), change))
            .unwrap();
    }

    /// The `sourceEventId` of each event that has an entry, once all are matched.
    pub fn matched(&self, id: u64) -> Vec<String> {
        self.app.routing.catch_up().unwrap();
        eventually("the replay", || {
            (self.health(id)["isReplaying"] == false).then_some(())
        });
        let name = |entry: &Value| {
            let event = self.read(&format!("/stream/events/{}", text(&entry["eventId"])));
            text(&event["sourceEventId"]).to_owned()
        };
        self.entries(id).iter().map(name).collect()
    }
}

impl Api for Rig {
    fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        let is_whole = path.starts_with("/internal/") || path.starts_with("/api/");
        let url = format!(
            "{}{}{path}",
            self.url,
            if is_whole { "" } else { "/api/v1" }
        );
        let headers = [("Authorization", &*format!("Bearer {TOKEN}"))];
        request(method, &url, &headers, &bytes_for(method, &body)).unwrap()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.app.stop();
    }
}

pub fn ingest(app: &Service) -> Ingest {
    Ingest::new(Destination {
        store: app.store.clone(),
        registry: Arc::clone(&app.registry),
        source_id: SOURCE.into(),
        source_type: "jira",
        cancel: Default::default(),
    })
}

/// Commits the events together, as a poll of a source that was added at `added_on` would.
pub fn store(app: &Service, events: impl IntoIterator<Item = NewEvent>, added_on: Timestamp) {
    let ingest = ingest(app);
    ingest
        .submit(Batch::new("WEB", events.into_iter().collect()), added_on)
        .unwrap();
    ingest.flush().unwrap();
}

/// An `issue.created` of this moment. Its `name` is its `sourceEventId`: `WEB-1`, or `WEB-1/more`
/// for another event of that issue.
pub fn event(name: &str) -> NewEvent {
    titled(name, "Fix the login page")
}

pub fn dated(name: &str, timestamp: Timestamp) -> NewEvent {
    NewEvent {
        timestamp,
        ..event(name)
    }
}

pub fn titled(name: &str, title: &str) -> NewEvent {
    let key = name.split('/').next().unwrap();
    let url = format!("https://example.atlassian.net/browse/{key}");
    let issue = NormalizedIssue {
        number: key.to_owned(),
        title: title.to_owned(),
        url: url.clone(),
        ..Default::default()
    };
    NewEvent {
        source_event_id: name.to_owned(),
        subject_url: url,
        timestamp: clock::now(),
        actor: Some(Actor {
            login: Some("ana".to_owned()),
            display_name: Some("Sample Ana".to_owned()),
            ..Default::default()
        }),
        payload: Payload::IssueCreated(IssuePayload { issue }),
        source_data: RawJson::of(&json!({})),
    }
}
