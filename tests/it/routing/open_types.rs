//! A type that is registered while Axiom runs is as good as a built-in one.

use axiom::internals::event::{CustomPayload, NewEvent, Payload, Timestamp};
use axiom::internals::ingest::{Batch, Outcome};
use serde_json::{Value, json};

use super::receiver::body;
use super::rig::{event, ingest};
use super::{Api, Receiver, Rig};

const NAME: &str = "deploy.finished";

fn schema(version: &str, required: &str) -> Value {
    let data = json!({"type": "object", "properties": {required: {"type": "string"}}, "required": [required]});
    json!({
        "$id": format!("/acme/{NAME}/{version}"), "description": "A deployment ended.", "type": "object",
        "properties": {"payload": {"type": "object", "properties": {"data": data}}},
    })
}

fn deployment(name: &str, data: Value) -> NewEvent {
    let type_name = NAME.into();
    NewEvent {
        payload: Payload::Custom(CustomPayload { type_name, data }),
        ..event(name)
    }
}

#[test]
fn a_type_that_is_registered_while_running_is_stored_listed_filtered_and_delivered() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let filter = "event.payload.data.stage == 'live'";
    let wanted = json!({"name": "Live", "eventTypes": [NAME], "filterExpression": filter, "routing": [receiver.route()]});
    let refusal = rig
        .call("POST", "/subscriptions", wanted.clone())
        .error(400);
    assert!(refusal.contains("eventTypes[0]"), "{refusal}");
    let of_any_type = rig.subscribe(json!({}));
    rig.app
        .registry
        .register(NAME.into(), schema("1.0.0", "stage"))
        .unwrap();
    let id = rig.subscribe(wanted);

    let live = deployment("D-1", json!({"stage": "live"}));
    let events = vec![
        live.clone(),
        deployment("D-2", json!({"stage": "test"})),
        live,
        deployment("D-3", json!({})),
        event("WEB-1"),
    ];
    let ingest = ingest(&rig.app);
    let receipt = ingest
        .submit(Batch::new("ci", events), Timestamp::MIN)
        .unwrap();
    let outcomes = ingest.outcomes(&receipt).unwrap();
    use Outcome::{Invalid, Repeat, Stored};
    let is_right = matches!(&outcomes[..], [Stored, Stored, Repeat, Invalid(errors), Stored] if errors[0].contains("stage"));
    assert!(is_right, "{outcomes:?}");

    assert_eq!(
        rig.read("/stream/events?filterType=deploy.")["totalCount"],
        3
    );
    let preview = json!({"eventTypes": [NAME], "filterExpression": filter});
    assert_eq!(
        rig.call("POST", "/subscriptions/preview", preview)
            .expect(200)["totalMatched"],
        1
    );
    assert_eq!(rig.matched(of_any_type).len(), 4);
    assert_eq!(rig.matched(id), ["D-1"]);
    let request = &receiver.wait_for(1)[0];
    assert_eq!(body(request)["$schema"], "/acme/deploy.finished/1.0.0");
    assert!(
        request
            .header("webhook-id")
            .unwrap()
            .starts_with("deploy-finished_")
    );
}

#[test]
fn each_version_is_kept_and_none_can_change() {
    let rig = Rig::paused();
    let register = |version, required| {
        rig.app
            .registry
            .register(NAME.into(), schema(version, required))
    };
    register("1.0.0", "stage").unwrap();
    register("2.0.0", "region").unwrap();
    register("1.0.0", "stage").unwrap();
    assert!(register("1.0.0", "region").is_err());
    let errors_under = |version: &str| {
        let uri = format!("/acme/{NAME}/{version}");
        let event = json!({"$schema": uri, "type": NAME, "payload": {"data": {"stage": "live"}}});
        rig.app.registry.validate(&event).len()
    };
    assert_eq!(["1.0.0", "2.0.0"].map(errors_under), [0, 1]);
}
