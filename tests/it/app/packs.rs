use serde_json::{Value, json};

use super::assert_says;
use crate::support::TestApp;

const PREVIEW: &str = "/internal/packs/preview";
const IMPORT: &str = "/system/packs/import";

fn pack() -> Value {
    json!({
        "eventSources": [{
            "id": "work", "name": "Équipe 世界", "sourceType": "jira", "enabled": true,
            "baseUrl": "http://127.0.0.1:1", "secretName": "WORK_TOKEN",
            "configuration": {"projects": ["WEB"], "email": "ana@example.com"},
        }],
        "subscriptions": [{
            "name": "Closed", "enabled": true, "eventTypes": ["issue.closed"],
            "processEventsFrom": "2020-01-01T00:00:00Z",
            "routing": [{"type": "webhook", "url": "${secret:HOOK}", "secretName": "KEY"}],
        }],
    })
}

fn export(app: &TestApp) -> Value {
    let mut pack = app.post("/system/packs/export", json!({})).expect(200);
    assert!(pack["metadata"].take()["exportedOn"].is_string());
    pack
}

#[test]
fn everything_arrives_disabled_and_without_secrets() {
    let (from, to) = (TestApp::start(), TestApp::start());
    let (mut source, subscription) = (
        pack()["eventSources"][0].take(),
        pack()["subscriptions"][0].take(),
    );
    source["enabled"] = false.into();
    from.post(
        "/secrets",
        json!({"name": "WORK_TOKEN", "value": "hunter2"}),
    )
    .expect(201);
    from.post("/event-sources", source).expect(201);
    from.post("/subscriptions", subscription).expect(201);
    let facts = from.get("/internal/instance").expect(200);
    assert_eq!(
        facts["missingSecrets"],
        json!([{"name": "HOOK", "usedBy": ["Closed"]}, {"name": "KEY", "usedBy": ["Closed"]}])
    );
    let mut exported = export(&from);
    assert!(!exported.to_string().contains("hunter2"));
    exported["eventSources"][0]["enabled"] = true.into();

    let report = to.post(IMPORT, exported).expect(200);
    assert_eq!(
        (&report["eventSources"], &report["subscriptions"]),
        (&json!(1), &json!(1))
    );
    let arrived = export(&to);
    for secret in ["WORK_TOKEN", "HOOK", "KEY"] {
        assert_says(&report["warnings"].to_string(), secret);
        assert!(!arrived.to_string().contains(secret), "{arrived}");
    }
    let subscription = &to.get("/subscriptions").expect(200)["items"][0];
    assert_eq!(subscription["enabled"], false);
    assert_eq!(subscription["eventTypes"], json!(["issue.closed"]));
    assert_eq!(subscription["processEventsFrom"], subscription["createdOn"]);
    assert_eq!(arrived["eventSources"][0]["enabled"], false);
    assert_eq!(
        arrived["eventSources"][0]["configuration"],
        json!({"projects": ["WEB"]})
    );
}

#[test]
fn an_export_holds_no_password_and_no_accounts_address_and_an_import_asks_for_both() {
    let (from, to) = (TestApp::start(), TestApp::start());
    let mut source = pack()["eventSources"][0].take();
    source["enabled"] = false.into();
    source["description"] = "Ask diana@example.com".into();
    source["configuration"]["token"] = "hunter2".into();
    from.post("/event-sources", source).expect(201);
    let subscription = json!({
        "name": "Mine", "filterExpression": "event.actor.email == 'Ana@example.com'",
        "routing": [{"type": "notify"}, {"type": "webhook", "url": "http://bo:hunter2@127.0.0.1:1/in"}],
    });
    from.post("/subscriptions", subscription).expect(201);

    let exported = export(&from);
    let text = exported.to_string();
    assert!(!text.contains("hunter2"), "{text}");
    assert_eq!(text.to_lowercase().matches("ana@example.com").count(), 1);
    assert_says(&text, "Ask diana@example.com");
    assert_says(&text, "event.actor.email == '${email}'");

    let preview = to.post(PREVIEW, exported.clone()).expect(200);
    assert_eq!(preview["eventSources"][0]["lacksEmail"], true);
    assert_eq!(preview["subscriptions"][0]["lacksEmail"], true);
    assert_eq!(
        preview["subscriptions"][0]["routesLackingLogin"],
        json!([1])
    );
    let warnings = to.post(IMPORT, exported).expect(200)["warnings"].to_string();
    for lacking in ["has no e-mail address", "password", "write yours for"] {
        assert_says(&warnings, lacking);
    }
}

#[test]
fn an_encoded_address_is_removed_too_and_its_gap_is_warned_of_on_every_read() {
    let (from, to) = (TestApp::start(), TestApp::start());
    let mut source = pack()["eventSources"][0].take();
    source["enabled"] = false.into();
    source["configuration"]["email"] = "ana+x@example.com".into();
    from.post("/event-sources", source).expect(201);
    let typed = "to=Ana%2Bx%40example.com&q=by%20ana+x%40example.com&cc=diana%2Bx%40example.com";
    let routing = json!([{"type": "command", "argv": ["echo", typed]}]);
    from.post(
        "/subscriptions",
        json!({"name": "Mine", "routing": routing}),
    )
    .expect(201);

    let exported = export(&from);
    assert_eq!(
        exported["subscriptions"][0]["routing"][0]["argv"][1],
        "to=${email}&q=by%20${email}&cc=diana%2Bx%40example.com"
    );
    to.post(IMPORT, exported).expect(200);
    let warnings = |app: &TestApp| app.get("/subscriptions/1").expect(200)["warnings"].take();
    assert_says(&warnings(&to).to_string(), "It holds ${email}");
    assert_eq!(warnings(&from), json!([]));
}

#[test]
fn a_pack_of_the_first_release_imports_with_what_it_holds() {
    let (app, mut pack) = (TestApp::start(), pack());
    let url = "http://bo:hunter2@127.0.0.1:1/in";
    pack["subscriptions"][0]["routing"] = json!([{"type": "webhook", "url": url}]);
    app.post(IMPORT, pack).expect(200);
    let source = app.get("/event-sources/work").expect(200);
    assert_eq!(source["configuration"]["email"], "ana@example.com");
    assert_eq!(
        app.get("/subscriptions/1").expect(200)["routing"][0]["url"],
        url
    );
}

#[test]
fn an_import_gives_the_warnings_that_saving_would() {
    let (app, mut pack) = (TestApp::start(), pack());
    pack["eventSources"][0]["ingestFrom"] = "2999-01-01T00:00:00Z".into();
    pack["subscriptions"][0]["routing"] = json!([{"type": "archive", "path": "s3://bucket/a"}]);
    let warnings = app.post(IMPORT, pack).expect(200)["warnings"].to_string();
    assert_says(&warnings, "in the future");
    assert_says(&warnings, "subscriptions[0].routing[0].path: ");
}

#[test]
fn a_preview_names_every_clash_with_a_free_name_and_changes_nothing() {
    let (app, mut pack) = (TestApp::start(), pack());
    app.post(IMPORT, pack.clone()).expect(200);
    let before = export(&app);
    pack["subscriptions"].as_array_mut().unwrap().extend([
        json!({"name": "Closed (2)"}),
        json!({"name": "Broken", "filterExpression": "me = 1"}),
    ]);
    let mut preview = app.post(PREVIEW, pack).expect(200);
    assert_eq!(export(&app), before);
    let fates = |list: &str| -> Value {
        let items = preview[list].as_array().unwrap().iter();
        items
            .map(|it| json!([it["clashes"], it["freeName"], it["problem"].is_string()]))
            .collect()
    };
    assert_eq!(fates("eventSources"), json!([[true, "work-2", false]]));
    assert_eq!(
        fates("subscriptions"),
        json!([
            [true, "Closed (3)", false],
            [false, null, false],
            [false, null, true]
        ])
    );

    let mut mended = preview["pack"].take();
    mended["eventSources"][0]["id"] = "work-2".into();
    mended["subscriptions"][0]["name"] = "Closed (3)".into();
    mended["subscriptions"].as_array_mut().unwrap().pop();
    assert_eq!(app.post(IMPORT, mended).expect(200)["subscriptions"], 2);
}

#[test]
fn it_imports_the_same_however_an_editor_saved_it() {
    let app = TestApp::start();
    let text = format!("{:#}\n", json!({"eventSources": pack()["eventSources"]}));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        text.replace("  ", "\t").into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
    ] {
        app.send("POST", IMPORT, &bytes).expect(200);
        assert_eq!(
            app.get("/event-sources/work").expect(200)["name"],
            "Équipe 世界"
        );
        app.delete("/event-sources/work").expect(204);
    }
    let latin1 = b"{\n\"metadata\": {\"name\": \"\xc9quipe\"}}";
    assert_says(
        &app.send("POST", IMPORT, latin1).error(400),
        "line 2 is not UTF-8",
    );
}

#[test]
fn a_refused_pack_changes_nothing() {
    let app = TestApp::start();
    app.post("/subscriptions", json!({"name": "Taken"}))
        .expect(201);
    let before = export(&app);
    let source = pack()["eventSources"][0].take();
    for (pointer, value, status, expected) in [
        (
            "/subscriptions/0/name",
            json!("Taken"),
            409,
            "subscriptions[0].name: ",
        ),
        (
            "/subscriptions/0/name",
            json!(" "),
            400,
            "subscriptions[0].name: ",
        ),
        (
            "/subscriptions/0/eventTypes/0",
            json!("issue.shut"),
            400,
            "subscriptions[0].eventTypes[0]: ",
        ),
        (
            "/eventSources/0/baseUrl",
            json!("example.com"),
            400,
            "eventSources[0].baseUrl: ",
        ),
        (
            "/eventSources",
            json!([source, source]),
            409,
            "eventSources[1].id: ",
        ),
        ("", json!({"name": "package.json"}), 400, "it is no pack"),
    ] {
        let mut pack = pack();
        *pack.pointer_mut(pointer).unwrap() = value;
        assert_says(&app.post(IMPORT, pack).error(status), expected);
        assert_eq!(export(&app), before);
    }
}
