//! The topics to which the `kafka` route sends custom types.

use super::*;
use crate::routing::Api;
use crate::routing::broker::Broker;

#[test]
fn a_custom_type_goes_to_its_descriptors_topic_or_says_why_not() {
    let (rig, broker) = (Rig::start(), Broker::with_topics(&["deploys"]));
    let describe = |topic: &str| {
        let descriptor = json!({
            "name": "DeployFinished", "definingSystem": "ci", "description": "A deployment ended.",
            "scope": "internal", "topic": topic, "versions": [{"version": "1.0.0"}],
        });
        let file = rig.folder("ci").join(TITLE).join("descriptor.json");
        fs::write(file, descriptor.to_string()).unwrap();
    };
    let id = (rig.app).subscribe(json!({"routing": [broker.route(json!({}))]}));
    describe("deploys");
    let event = deploy("../a\r\nidempotence-id: b");
    rig.send(&event).expect(201);
    let entry = rig.app.wait_for(id, 1, "completed").remove(0);
    let record = broker.records().remove(0);
    assert_eq!(record.topic, "deploys");
    assert_eq!(record.value["payload"]["data"], event);
    assert_eq!(
        record.headers["idempotence-id"],
        entry["outcomes"][0]["deliveryId"]
    );

    describe("our deploys");
    rig.send(&deploy(2)).expect(201);
    let entry = rig.app.wait_for(id, 1, "failed").remove(1);
    assert_says(
        text(&entry["errorMessage"]),
        "\"our deploys\", which Kafka does not allow",
    );
}
