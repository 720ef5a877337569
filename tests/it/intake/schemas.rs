//! Custom types: where they come from, how long they last, and what knows of them.

use std::time::{Duration, SystemTime};

use super::*;

#[test]
fn a_type_can_be_browsed_and_subscribed_to_before_its_first_event() {
    let rig = Rig::start();
    rig.release("ci", "fragment/common", "1.0.0", json!({}));
    assert_eq!(rig.custom_types(), ["custom.axiom.note", TYPE]);
    let usage = rig.list("/schemas/usage", "");
    let own = usage.iter().find(|it| it["type"] == TYPE).unwrap();
    assert_eq!(
        own["producers"],
        json!([{"id": "ci", "name": "ci", "enabled": true}])
    );
    let filter = "event.payload.data.stag == 'live' || event.payload.data.stage == 'life'";
    let draft = json!({"name": "Live", "eventTypes": [TYPE], "filterExpression": filter});
    let warnings = rig.app.post("/subscriptions", draft).expect(201)["warnings"].take();
    assert_says(text(&warnings[0]), "has no `stag`; did you mean `stage`?");
    assert_says(text(&warnings[1]), "live");
    let typo = json!({"name": "Typo", "eventTypes": ["custom.ci.deploy"]});
    assert_says(
        &rig.app.post("/subscriptions", typo).error(400),
        "no event type",
    );

    let more = with(deploy_members(), "region", json!({"type": "string"}));
    rig.release("ci", TITLE, "1.1.0", more);
    let get = |path: &str| {
        rig.app
            .get(&format!("/schemas/events/{TYPE}{path}"))
            .expect(200)
    };
    assert_eq!(get("/versions"), json!(["1.0.0", "1.1.0"]));
    assert_eq!(get(""), get("/versions/1.1.0"));
    let changes = rig.list(&format!("/internal/schemas/events/{TYPE}/changes"), "");
    assert_eq!(changes[1]["compatibilityMode"], "FULL");
    assert_says(&changes[1]["changes"].to_string(), "$.region");
    let newer = with(deploy(1), "$schema", format!("/{TITLE}/1.1.0"));
    assert_says(
        &rig.refusal_of(&with(newer.clone(), "region", 1)),
        "$.region",
    );
    rig.send(&newer).expect(201);
}

#[test]
fn the_served_schema_takes_stored_events_and_its_own_example() {
    let rig = Rig::start();
    rig.send(&json!({"$schema": "/axiom/note/1.0.0", "title": "Hello"}))
        .expect(201);
    let schema = rig.app.get("/schemas/events/custom.axiom.note").expect(200);
    let (judge, mut event) = (
        jsonschema::validator_for(&schema).unwrap(),
        rig.events().remove(0),
    );
    assert_eq!(event["$schema"], schema["$id"]);
    judge.validate(&schema["examples"][0]).unwrap();
    judge.validate(&event).unwrap();
    event["payload"]["data"]["title"] = json!(7);
    assert!(!judge.is_valid(&event));
}

#[test]
fn a_used_version_may_not_change() {
    let rig = Rig::start();
    rig.refusal_of(&with(deploy(0), "stage", "beta"));
    let members = json!({"service": {"maxLength": 5}});
    let file = rig.release("ci", TITLE, "1.0.0", members);
    // Only a file that is not new is trusted not to have changed.
    let age = |seconds| {
        let file = fs::File::options().write(true).open(&file).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds))
            .unwrap();
    };
    age(100);
    rig.send(&with(deploy(1), "stage", "beta")).expect(201);

    let released = fs::read_to_string(&file).unwrap();
    fs::write(&file, released.replace(":5", ":9")).unwrap();
    age(50);
    let differs = format!("differs from the {URI} that events of the source \"ci\" have used");
    assert_says(&rig.refusal_of(&deploy(2)), &differs);
    assert_says(
        text(&rig.list("/internal/event-sources/ci/types", "/problems")[0]),
        &differs,
    );

    let reformatted = format!("{:#}", released.parse::<Value>().unwrap());
    fs::write(&file, reformatted).unwrap();
    rig.send(&deploy(2)).expect(201);
}

#[test]
fn sources_share_a_name_only_for_one_schema() {
    let rig = Rig::start();
    rig.add_source("other");
    let send = |event: Value| {
        rig.send_as(
            "the-token-of-other",
            "other/v1/events",
            event.to_string().as_bytes(),
        )
    };
    rig.send(&deploy(1)).expect(201);
    assert_says(&send(deploy(1)).error(400), "no released version");
    rig.release("other", TITLE, "1.0.0", json!({}));
    assert_says(&send(deploy(1)).error(400), "differs from");
    rig.release("other", "ci/deploy.finished", "2.0.0", json!({}));
    let twin = with(deploy(1), "$schema", "/ci/deploy.finished/2.0.0");
    assert_says(
        &send(twin).error(400),
        &format!("{TYPE}, which is that of {TITLE}"),
    );
    assert_eq!(
        rig.list(&format!("/schemas/events/{TYPE}/versions"), ""),
        ["1.0.0"]
    );

    rig.app
        .delete("/event-sources/ci?deleteEvents=true")
        .expect(204);
    assert_eq!(send(deploy(1)).expect(201)["stored"], 1);
}

#[test]
fn a_backup_explains_its_events_when_the_folder_is_gone() {
    let rig = Rig::start();
    let describe = |topic: &str| {
        let descriptor = json!({
            "name": "DeployFinished", "definingSystem": "ci", "description": "A deployment ended.",
            "scope": "internal", "topic": topic, "versions": [{"version": "1.0.0"}],
        });
        let file = rig.folder("ci").join(TITLE).join("descriptor.json");
        fs::write(file, descriptor.to_string()).unwrap();
    };
    for topic in ["old-deploys", "deploys"] {
        describe(topic);
        rig.send(&deploy(topic)).expect(201);
    }
    let path = format!("/schemas/events/{TYPE}/versions/1.0.0");
    let schema = rig.app.get(&path).expect(200);
    let backup = rig.app.scratch("backup.redb");
    rig.app.cli(&["backup", backup.to_str().unwrap()]).expect(0);
    fs::remove_dir_all(rig.folder("ci")).unwrap();
    assert_says(&rig.refusal_of(&deploy(2)), "schemas-of-ci");

    let mut restored = TestApp::stopped();
    restored
        .cli(&["restore", backup.to_str().unwrap()])
        .expect(0);
    restored.restart();
    assert_eq!(restored.get(&path).expect(200), schema);
    let health = restored.get("/event-sources/health").expect(200);
    assert_says(text(&health[0]["lastError"]), "token is missing");
    let route = json!({"type": "kafka", "brokers": ["127.0.0.1:1"]});
    let never_enabled = json!({"name": "Stream", "eventTypes": [TYPE], "routing": [route]});
    restored.post("/subscriptions", never_enabled).expect(201);
    let usage = restored.get("/schemas/usage").expect(200);
    let own = usage
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["type"] == TYPE);
    assert_eq!(own.unwrap()["consumers"][0]["topics"], json!(["deploys"]));
    restored.stop();
    fs::write(
        restored.scratch("all.jsonl"),
        restored.cli(&["events"]).expect(0),
    )
    .unwrap();
    let validated = restored.cli(&["schemas", "validate", "all.jsonl"]);
    assert_eq!(validated.expect(0), "2 events valid.\n");
}

#[test]
fn validate_checks_the_envelope_and_the_data() {
    let rig = Rig::start();
    let note = json!({"$schema": "/axiom/note/1.0.0", "title": "Hello"});
    rig.send(&note).expect(201);
    rig.send(&with(deploy(1), "dt", "2999-01-01T00:00:00Z"))
        .expect(201);
    let events = rig.events();
    let mut wrong_data = events[0].clone();
    wrong_data["payload"]["data"]["stage"] = json!("beta");
    let wrong_envelope = with(events[0].clone(), "timestamp", 7);
    let lines = [
        &events[0],
        &events[1],
        &note,
        &deploy(2),
        &wrong_data,
        &wrong_envelope,
    ];
    let elsewhere = TestApp::stopped();
    fs::write(
        elsewhere.scratch("all.jsonl"),
        lines.map(Value::to_string).join("\n"),
    )
    .unwrap();

    let folder = rig.folder("ci");
    let ran = elsewhere.cli(&[
        "schemas",
        "validate",
        "all.jsonl",
        "--schema-dir",
        folder.to_str().unwrap(),
    ]);
    assert_eq!(
        ran.expect(1),
        "all.jsonl: line 5: $.payload.data.stage: must be one of [test, live]\n\
         all.jsonl: line 6: $.timestamp: must be of type string\n\
         2 of 6 events invalid.\n"
    );
    let without = elsewhere.cli(&["schemas", "validate", "all.jsonl"]);
    assert_says(
        without.expect(1),
        &format!("needs \"{URI}\", which is not in --schema-dir"),
    );
}
