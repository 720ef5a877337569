//! `plant_invalid DATA_DIR [TYPE]` stores one invalid event in a stopped instance, for browser tests.
//!
//! No source can produce one, so the event goes through ingestion under a schema that allows only
//! very short titles, or has a type that nothing has registered. Its id is printed.

use std::sync::Arc;

use anyhow::Context;
use axiom::internals::base::clock;
use axiom::internals::base::{DataDir, Shutdown};
use axiom::internals::event::{
    Actor, CustomPayload, IssuePayload, NewEvent, NormalizedIssue, Payload, RawJson,
};
use axiom::internals::ingest::{Batch, Destination, Ingest};
use axiom::internals::schema::{EventFiles, Registry};
use axiom::internals::store::Store;

fn main() -> anyhow::Result<()> {
    let folder = std::env::args_os().nth(1).context("give a data folder")?;
    let store = Store::open(DataDir::create(folder)?.store_path())?;
    let ingest = Ingest::new(Destination {
        store: store.clone(),
        registry: Arc::new(strict_registry()?),
        source_id: "planted".into(),
        source_type: "jira",
        cancel: Shutdown::default(),
    });
    let mut event = event();
    if let Some(name) = std::env::args().nth(2) {
        event.payload = Payload::Custom(CustomPayload {
            type_name: name.into(),
            data: RawJson::of(&serde_json::json!({"title": "Nobody knows this type"})),
        });
    }
    ingest.submit(Batch::new("ODD", vec![event]), clock::now())?;
    ingest.flush()?;
    drop(ingest);
    let snapshot = store.read()?;
    let stored = snapshot.event_at(snapshot.last_seq()?)?;
    println!("{}", stored.context("nothing was stored")?.parse()?.id);
    drop(snapshot);
    Ok(store.close()?)
}

fn strict_registry() -> anyhow::Result<Registry> {
    let files = EventFiles::embedded();
    let mut definitions = files.json("defs.json")?;
    definitions["$defs"]["NormalizedIssue"]["properties"]["title"]["maxLength"] = 3.into();
    let files = files.with("defs.json", definitions.to_string());
    Ok(Registry::from_files(files)?)
}

fn event() -> NewEvent {
    let url = "https://example.atlassian.net/browse/ODD-1";
    let issue = NormalizedIssue {
        number: "ODD-1".to_owned(),
        title: "This title is too long for its schema".to_owned(),
        url: url.to_owned(),
        ..NormalizedIssue::default()
    };
    NewEvent {
        source_event_id: "ODD-1-created".to_owned(),
        subject_url: url.to_owned(),
        timestamp: clock::now(),
        actor: Some(Actor {
            login: Some("importer".to_owned()),
            display_name: Some("Importer".to_owned()),
            ..Actor::default()
        }),
        payload: Payload::IssueCreated(IssuePayload { issue }),
        source_data: RawJson::of(&serde_json::json!({})),
    }
}
