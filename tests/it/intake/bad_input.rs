//! Wrong tokens, paths that lead elsewhere, and bodies past a limit.

use super::*;
use crate::app::openapi::operations;

#[test]
fn each_token_opens_only_its_own_door() {
    let rig = Rig::start();
    rig.add_source("other");
    let body = deploy(1).to_string();
    for token in [&rig.app.token, "the-token-of-other", &TOKEN[1..], ""] {
        rig.send_as(token, "ci/v1/events", body.as_bytes())
            .error(401);
    }
    rig.send_as(TOKEN, "nobody/v1/events", body.as_bytes())
        .error(404);
    rig.send_as(TOKEN, "ci/events", body.as_bytes()).error(404);

    let bearer = format!("Bearer {TOKEN}");
    for (path, method, operation) in operations() {
        if operation["security"] != json!([]) && !path.starts_with("/intake/") {
            let url = rig
                .app
                .url_of(&path.replace("{id}", "ci").replace(['{', '}'], ""));
            let reply = request(&method, &url, &[("Authorization", &bearer)], b"");
            assert_eq!(reply.unwrap().status, 401, "{method} {path}");
        }
    }
    let url = format!("{}/intake/ci/v1/events", rig.app.url);
    for foreign in [("Host", "example.com"), ("Origin", "https://example.com")] {
        let reply = request(
            "POST",
            &url,
            &[foreign, ("Authorization", &bearer)],
            body.as_bytes(),
        );
        reply.unwrap().error(403);
    }
    assert_eq!((rig.count(), rig.refusals().len()), (json!(0), 0));
}

#[test]
fn a_schema_outside_the_folders_is_not_read() {
    let rig = Rig::start();
    let outside = rig.release("outside", "hidden", "1.0.0", json!({}));
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(outside.parent().unwrap(), rig.folder("ci").join("hidden")).unwrap();
        symlink(&outside, rig.folder("ci").join(TITLE).join("2.0.0.json")).unwrap();
    }
    let own_address = format!("{}/openapi.json", rig.app.url);
    for (uri, cause) in [
        (
            "/../schemas-of-outside/hidden/1.0.0",
            "leaves the repository",
        ),
        (
            "/ci/%2e%2e/%2e%2e/schemas-of-outside/hidden/1.0.0",
            "leaves the repository",
        ),
        ("..\\schemas-of-outside\\hidden\\1.0.0", "is not a path"),
        (
            &format!("file://{}", outside.display()),
            "nothing is fetched",
        ),
        (&own_address, "nothing is fetched"),
        ("/axiom/push/1.0.0", "no released version"),
        #[cfg(unix)]
        (outside.to_str().unwrap(), "no released version"),
        #[cfg(unix)]
        ("/hidden/1.0.0", "link that leaves"),
        #[cfg(unix)]
        ("/ci/deploy/finished/2.0.0", "link that leaves"),
    ] {
        assert_says(&rig.refusal_of(&with(deploy(1), "$schema", uri)), cause);
    }
    assert_eq!(rig.count(), 0);
    assert_eq!(rig.custom_types(), ["custom.axiom.note", TYPE]);
}

#[test]
fn what_is_past_a_limit_is_refused_in_little_memory() {
    let rig = Rig::start();
    let holding = |value: &str| format!(r#"{{"$schema": "{URI}", "service": "a", "x": {value}}}"#);
    let nested = |levels: usize| holding(&("[".repeat(levels) + &"]".repeat(levels)));
    let zeros = format!("[{}0]", "0,".repeat(2_000_000));
    for (body, status, cause) in [
        (nested(1_000_000), 400, "limit of 64 levels"),
        (nested(64), 400, "limit of 64 levels"),
        ("[".repeat(1_000_000), 400, "not valid JSON"),
        (holding(&zeros), 400, "over 100000 values"),
        (zeros.clone(), 413, "1,000 events"),
        (
            Value::from_iter((0..1001).map(deploy)).to_string(),
            413,
            "1,000 events",
        ),
        (" ".repeat((4 << 20) + 1), 413, "4 MiB"),
        (" ".repeat(40 << 20), 413, "4 MiB"),
    ] {
        assert_says(&rig.send_text(&body).error(status), cause);
    }
    #[cfg(target_os = "linux")]
    {
        let status = fs::read_to_string(format!("/proc/{}/status", rig.app.pid())).unwrap();
        let peak = status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next();
        assert!(peak.unwrap().parse::<u64>().unwrap() < 120_000, "{status}");
    }
    assert_eq!(rig.count(), 0);
    rig.send_text(&nested(63)).expect(201);
    rig.send(&(0..1000).map(deploy).collect()).expect(201);
    let filtered = rig
        .app
        .cli(&["events", "--filter", "event.payload.data.service == 'a'"]);
    assert_eq!(filtered.expect(0).lines().count(), 1);
}

#[test]
fn the_longest_lists_are_checked_for_repeats() {
    let rig = Rig::start();
    rig.release(
        "ci",
        TITLE,
        "1.0.0",
        json!({"hosts": {"uniqueItems": true}}),
    );
    let mut hosts = Vec::from_iter((0..99_000).map(Value::from));
    rig.send(&with(deploy(1), "hosts", hosts.clone()))
        .expect(201);
    hosts.push(json!(98_999.0));
    assert_eq!(
        rig.refusal_of(&with(deploy(2), "hosts", hosts)),
        "$.hosts: must not repeat an item"
    );
}

#[test]
fn a_malformed_event_costs_only_itself() {
    let rig = Rig::start();
    let holding = |members: &str| format!(r#"{{"$schema": "{URI}", "service": "a", {members}}}"#);
    let cases = [
        ("7".to_owned(), "must be a JSON object"),
        ("{}".to_owned(), "$.$schema: must name"),
        (
            holding(r#""x": {"a": 1, "\u0061": 2}"#),
            "two members of one name",
        ),
        (holding(r#""x": "\ud800""#), "not valid JSON"),
        (holding(r#""x": 1e999"#), "not valid JSON"),
        (holding(r#""dt": "2026-10-21T14:54:06""#), "$.dt: "),
        (holding(r#""meta": {"dt": 1760000000}"#), "$.meta.dt: "),
        (
            holding(&format!(r#""meta": {{"id": "{}"}}"#, "x".repeat(1025))),
            "$.meta.id: ",
        ),
    ];
    let bodies = Vec::from_iter(cases.iter().map(|it| it.0.as_str())).join(",");
    let reply = rig
        .send_text(&format!("[{bodies}, {}]", deploy(1)))
        .expect(207);
    for (index, (_, cause)) in cases.iter().enumerate() {
        assert_says(
            text(&reply["invalid"][index]["context"]["errorsText"]),
            cause,
        );
    }
    assert_eq!(rig.count(), 1);
}

#[test]
fn titles_and_texts_stay_text() {
    let rig = Rig::start();
    rig.release("ci", "a b&c", "1.0.0", json!({}));
    let odd = with(deploy(1), "$schema", "/a b&c/1.0.0");
    assert_says(&rig.refusal_of(&odd), "cannot name a type");

    let title = "<b>\u{1b}[2J\r\nX-Header: $(id)";
    let note = json!({
        "$schema": "/axiom/note/1.0.0", "title": title, "url": "javascript:a\u{0}\nb",
        "meta": {"id": "../\u{0}\n"},
    });
    assert_eq!(rig.send(&json!([note, note])).expect(201)["stored"], 1);
    let event = &rig.events()[0];
    assert_eq!(event["payload"]["data"], note);
    assert_eq!(event["ref"], "javascript:a%00%0Ab");
    let table = rig.app.cli(&["events", "--format", "table"]);
    assert_says(table.expect(0), "ci sent a note: <b> [2J X-Header: $(id)");
}
