//! From an event's commit to its webhook. It runs in this process, where the commit can be seen.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
use axiom::internals::base::DataDir;
use axiom::internals::base::clock;
use axiom::internals::event::{Arrival, Event, IssuePayload, NewEvent, Payload, RawJson};
use axiom::internals::routing::SubscriptionDraft;
use axiom::internals::service::Service;
use axiom::internals::simulator::{Clock, Reply, Server};
use axiom::internals::store::{EncodedItem, EventToStore};
use serde_json::json;
use uuid::Uuid;

use crate::process::loopback_agent;
use crate::table::{Row, Table, Target, median, seconds_of, time};

const EVENTS: usize = 101;
/// Lets the ledger record one delivery before the next event comes.
const PAUSE: Duration = Duration::from_millis(40);

pub fn measure(table: &mut Table) -> Result<()> {
    let (arrived, arrivals) = mpsc::channel();
    let receiver = Server::start(Clock::default(), move |_| {
        arrived.send(Instant::now()).ok();
        Reply::empty(204)
    })?;
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let app = Service::open(DataDir::create(folder.path())?, &drop)?;
    subscribe(&app, &receiver.url())?;
    app.start()?;

    let (mut baselines, mut delays, agent) = (Vec::new(), Vec::new(), loopback_agent());
    for number in 0..EVENTS {
        std::thread::sleep(PAUSE);
        let event = &event(number);
        let json = serde_json::to_vec(event)?;
        let to_store = EventToStore {
            event,
            json: json.clone(),
            is_history: false,
        };
        let item = EncodedItem::new("BIG", &[to_store]);
        let commit = seconds_of(|| {
            Ok(app
                .store
                .write(|it| it.insert_events(&"big".into(), [&item]))?)
        })?;
        let committed = Instant::now();
        let delivered = arrivals.recv_timeout(Duration::from_secs(10))?;
        delays.push(delivered.duration_since(committed).as_secs_f64());

        std::thread::sleep(PAUSE);
        baselines.push(commit + seconds_of(|| Ok(agent.post(receiver.url()).send(&json)?))?);
        arrivals.recv()?;
    }
    app.stop();

    let (delay, baseline) = (median(delays), median(baselines));
    table.add(Row {
        measure: "From an event's commit to its webhook",
        axiom: time(delay),
        beside: format!("{} for a durable commit and a POST", time(baseline)),
        target: Target::Wanted("within 2 times", delay <= 2.0 * baseline),
    });
    Ok(())
}

fn subscribe(app: &Service, url: &str) -> Result<()> {
    let draft: SubscriptionDraft = serde_json::from_value(json!({
        "name": "Everything",
        "enabled": true,
        "routing": [{"type": "webhook", "url": url}],
    }))?;
    app.routing.create(draft.check(&app.registry, &[])?)?;
    Ok(())
}

fn event(number: usize) -> Event {
    let event = NewEvent {
        source_event_id: format!("BIG-{number}-created"),
        subject_url: format!("https://example.atlassian.net/browse/BIG-{number}"),
        timestamp: clock::now(),
        actor: None,
        payload: Payload::IssueCreated(IssuePayload::default()),
        source_data: RawJson::of(&json!({})),
    };
    event.into_event(Arrival {
        schema: "/axiom/issue.created/1.0.0",
        id: Uuid::now_v7(),
        source: "jira",
        event_source_id: &"big".into(),
        created_on: clock::now(),
    })
}
