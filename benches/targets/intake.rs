//! One program that sends batches of events, and waits for each answer before the next.

use std::fs;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::instance::Instance;
use crate::table::{Row, Table, Target, median, megabytes, seconds_of, time};

const BATCHES: usize = 500;
const BATCH: usize = 100;
const TOKEN: &str = "the-benchmark-token";
const URI: &str = "/ci/deploy/finished/1.0.0";

pub fn measure(table: &mut Table) -> Result<()> {
    let repository = tempfile::tempdir()?;
    let lineage = repository.path().join("ci/deploy/finished");
    fs::create_dir_all(&lineage)?;
    fs::write(lineage.join("1.0.0.json"), schema().to_string())?;
    let mut instance = Instance::start()?;
    let process = &instance.process;
    process.post("/secrets", &json!({"name": "CI", "value": TOKEN}))?;
    let source = json!({
        "id": "ci", "name": "CI", "sourceType": "intake", "enabled": true, "secretName": "CI",
        "configuration": {"schemaDirs": [repository.path()]},
    });
    process.post("/event-sources", &source)?;

    let batch = |batch| Value::from_iter((0..BATCH).map(|it| event(batch * BATCH + it)));
    let bodies = Vec::from_iter((0..BATCHES).map(|it| batch(it).to_string()));
    let (event_bytes, began) = (bodies[0].len() / BATCH, Instant::now());
    let send = |body| {
        seconds_of(|| {
            let reply = process.send_as(TOKEN, "POST", "/intake/ci/v1/events", body)?;
            ensure!(reply["stored"] == BATCH, "{reply}");
            Ok(())
        })
    };
    let waits = bodies.into_iter().map(send).collect::<Result<Vec<_>>>()?;
    let rate = (BATCHES * BATCH) as f64 / began.elapsed().as_secs_f64();
    let peak = process.memory("VmHWM")?;

    instance.process.kill()?;
    instance.start_again()?;
    let kept = instance.process.get("/stream/events?limit=1")?["totalCount"].take();
    ensure!(kept == BATCHES * BATCH, "only {kept} outlasted a kill");
    table.add(Row {
        measure: "Intake from one sender, in batches of 100, validated and durable",
        axiom: format!("{rate:.0} events a second, {} at most", megabytes(peak)),
        beside: format!(
            "{} a batch; {event_bytes} bytes an event",
            time(median(waits))
        ),
        target: Target::Required("at least 5,000 a second", rate >= 5_000.0),
    });
    Ok(())
}

fn schema() -> Value {
    let text = json!({"type": "string", "minLength": 1});
    let step = json!({"type": "object", "required": ["name", "seconds"], "properties": {
        "name": text, "seconds": {"type": "integer", "minimum": 0},
    }});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": URI, "title": "ci/deploy/finished", "description": "A deployment ended.",
        "type": "object", "required": ["$schema", "meta", "service", "stage"],
        "additionalProperties": false,
        "properties": {
            "$schema": text, "dt": text, "service": text, "message": text,
            "meta": {"type": "object", "required": ["id"], "properties": {"id": text, "uri": text}},
            "stage": {"enum": ["test", "live"]},
            "commit": {"type": "string", "pattern": "^[0-9a-f]{40}$"},
            "steps": {"type": "array", "items": step},
        },
    })
}

/// A random id and an address of its own spread its rows over the indexes.
fn event(number: usize) -> Value {
    let steps =
        ["build", "test", "upload", "switch"].map(|it| json!({"name": it, "seconds": number % 90}));
    json!({
        "$schema": URI,
        "meta": {"id": Uuid::new_v4(), "uri": format!("https://ci.example.com/deploys/{number}")},
        "dt": axiom::internals::base::clock::now(),
        "service": format!("service-{}", number % 40),
        "stage": if number.is_multiple_of(5) { "live" } else { "test" },
        "commit": format!("{number:040x}"),
        "message": "Keep the basket when a customer signs in on another device",
        "steps": steps,
    })
}
