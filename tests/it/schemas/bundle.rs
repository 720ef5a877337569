//! `axiom schemas bundle`, judged by the `jsonschema` crate.

use serde_json::{Value, json};

use super::judge::example;
use super::scratch::{Scratch, build_finished};

fn bundle(folder: &Scratch, arguments: &str) -> Value {
    let outcome = folder.run(arguments);
    outcome.passes(&[]);
    serde_json::from_str(&outcome.text).unwrap()
}

#[test]
fn it_takes_each_of_our_types_even_with_more_members_and_tells_them_apart() {
    let bundle = bundle(&Scratch::new(), "bundle");
    let judge = jsonschema::validator_for(&bundle).unwrap();
    for event_type in axiom::internals::event::EventType::ALL {
        let mut event = example(event_type.name());
        event["later"] = json!(1);
        event["payload"]["later"] = json!({});
        assert!(judge.is_valid(&event), "{event}");
        event["type"] = json!(if event["type"] == "push" {
            "issue.closed"
        } else {
            "push"
        });
        assert!(!judge.is_valid(&event), "{event}");
    }
    for name in [
        "IssueClosedEvent",
        "IssueClosedPayload",
        "NormalizedIssue",
        "Actor",
    ] {
        assert!(bundle["$defs"][name].is_object(), "{name}");
    }
}

#[test]
fn a_repositorys_types_come_in_the_envelope_and_take_every_version() {
    let folder = Scratch::new();
    folder.write_json("ci/build/finished/current.json", &build_finished("1.0.0"));
    folder.run("bundle .").fails(&["no released version"]);
    folder.release(&build_finished("1.0.0"));
    let mut second = build_finished("2.0.0");
    second["required"] = json!(["status", "seconds"]);
    second["properties"]["status"]["enum"] = json!(["green"]);
    folder.release(&second);
    folder.release(&json!({"$id": "/fragment/a/1.0.0", "title": "fragment/a"}));

    let bundle = bundle(&folder, "bundle .");
    assert_eq!(
        bundle["oneOf"],
        json!([{"$ref": "#/$defs/CiBuildFinishedEvent"}])
    );
    let judge = jsonschema::validator_for(&bundle).unwrap();
    let takes = |data: Value| {
        let mut event = example("push");
        event["type"] = json!("custom.ci.build.finished");
        event["actor"] = Value::Null;
        event["payload"] = json!({"type": event["type"], "data": data});
        judge.is_valid(&event)
    };
    assert!(takes(json!({"status": "passed", "later": 1})));
    assert!(takes(json!({"status": "green", "seconds": 1})));
    assert!(!takes(json!({"status": "lost"})));
    assert!(!takes(json!({"seconds": 1})));

    folder.write("broken/1.0.0.json", "{");
    folder
        .run("bundle .")
        .fails(&["broken/1.0.0.json: error: not valid JSON"]);
}
