//! Saving subscriptions.

use axiom::internals::base::clock;
use axiom::internals::event::Timestamp;
use serde_json::{Value, json};

use super::{Api, LONG_AGO, Rig, assert_says, list, merged, text};
use crate::support::eventually;

#[test]
fn a_subscription_is_created_listed_replaced_and_deleted() {
    let rig = Rig::paused();
    let created = rig
        .call("POST", "/subscriptions", json!({"name": " Bugs "}))
        .expect(201);
    let now = &created["createdOn"];
    let defaults = json!({
        "id": 1, "name": "Bugs", "description": null, "labels": [], "enabled": false,
        "eventTypes": [], "filterExpression": "", "routing": [],
        "processEventsFrom": now, "createdOn": now, "modifiedOn": now, "warnings": [],
    });
    assert_eq!(created, defaults);
    assert_eq!(rig.read("/subscriptions/1"), defaults);

    let created_on: Timestamp = text(now).parse().unwrap();
    eventually("a later moment", || {
        (clock::now() > created_on).then_some(())
    });
    rig.edit(
        1,
        json!({"processEventsFrom": LONG_AGO, "description": "Old"}),
    );
    let changes = json!({"name": "Defects", "labels": ["team"], "id": 7, "createdOn": LONG_AGO});
    let replaced = rig.call("PUT", "/subscriptions/1", changes).expect(200);
    let expected = json!({
        "name": "Defects", "labels": ["team"], "processEventsFrom": LONG_AGO,
        "modifiedOn": replaced["modifiedOn"],
    });
    assert_ne!(&replaced["modifiedOn"], now);
    assert_eq!(replaced, merged(defaults, expected));

    assert_eq!(rig.subscribe(json!({})), 2);
    let page = json!({"items": [replaced], "totalCount": 2, "page": 1, "limit": 1});
    assert_eq!(rig.read("/subscriptions?limit=1"), page);

    rig.call("DELETE", "/subscriptions/2", json!({}))
        .expect(204);
    for (method, rest) in [
        ("GET", ""),
        ("PUT", ""),
        ("DELETE", ""),
        ("POST", "/retry"),
        ("POST", "/test"),
    ] {
        let body = match method {
            "PUT" => json!({"name": "Gone"}),
            _ => json!({"eventId": "1"}),
        };
        let message = rig
            .call(method, &format!("/subscriptions/2{rest}"), body)
            .error(404);
        assert!(message.contains("no subscription 2"), "{message}");
    }
    assert_eq!(
        rig.subscribe(json!({})),
        3,
        "delivery ids rest on ids never coming back"
    );
}

#[test]
fn what_could_never_run_is_refused_with_its_field() {
    let rig = Rig::paused();
    let route = |route: Value| json!({"routing": [{"type": "notify"}, route]});
    let webhook = |url: &str| route(json!({"type": "webhook", "url": url}));
    let archive = |path: &str| route(json!({"type": "archive", "path": path}));
    let timeout =
        |it: Value| route(json!({"type": "command", "argv": ["a"], "timeoutSeconds": it}));
    let filter = |text: &str| json!({"filterExpression": text});
    for (members, parts) in [
        (json!({"name": " "}), ["name", "blank"]),
        (json!({"name": "n".repeat(256)}), ["name", "255"]),
        (json!({"labels": vec!["a"; 51]}), ["labels", "50"]),
        (
            json!({"eventTypes": ["issue.opened"]}),
            ["eventTypes[0]", "issue.created"],
        ),
        (
            json!({"processEventsFrom": "today"}),
            ["processEventsFrom", "not a timestamp"],
        ),
        (
            filter("event.type = 'push'"),
            ["filterExpression: column 12", "=="],
        ),
        (
            filter("evnt.type == 'push'"),
            ["filterExpression: column 1", "event"],
        ),
        (
            filter("event.type.startswith('p')"),
            ["filterExpression: column", "startsWith"],
        ),
        (
            filter(&"(".repeat(3_000)),
            ["filterExpression", "64 levels"],
        ),
        (filter(&"1+".repeat(500_000)), ["filterExpression", "8 KiB"]),
        (
            filter("'a'.matches('((a{100}){100}){100}')"),
            ["filterExpression", "costly"],
        ),
        (
            json!({"routing": vec![json!({"type": "notify"}); 21]}),
            ["routing", "20"],
        ),
        (
            route(json!({"type": "email"})),
            ["routing[1]", "webhook, notify, command, archive"],
        ),
        (route(json!({"type": "webhook"})), ["routing[1]", "url"]),
        (
            route(json!({"type": "webhook", "url": "http://localhost", "format": "xml"})),
            ["format", "slack"],
        ),
        (webhook("localhost/hook"), ["routing[1].url", "https://"]),
        (webhook("ftp://localhost"), ["routing[1].url", "https://"]),
        (webhook("${secret:HOOK"), ["routing[1].url", "unfinished"]),
        (
            route(json!({"type": "command", "argv": []})),
            ["routing[1].argv", "no program"],
        ),
        (
            route(json!({"type": "command", "argv": "echo hi"})),
            ["routing[1]", "argv"],
        ),
        (timeout(json!(0)), ["routing[1].timeoutSeconds", "from 1"]),
        (timeout(json!("soon")), ["routing[1]", "timeoutSeconds"]),
        (archive(""), ["routing[1].path", "no file"]),
        (archive("../axiom.redb"), ["routing[1].path", "leaves"]),
    ] {
        let body = merged(json!({"name": "Test"}), members);
        let message = rig.call("POST", "/subscriptions", body).error(400);
        assert!(
            parts.iter().all(|it| message.contains(it)),
            "{message} lacks {parts:?}"
        );
    }
    assert_eq!(rig.read("/subscriptions")["totalCount"], 0);
}

fn each_kind_of_route() -> Value {
    json!([
        {"type": "webhook", "url": "http://localhost"},
        {"type": "command", "argv": ["true"]},
        {"type": "archive", "path": "all.jsonl"},
        {"type": "notify"},
    ])
}

#[test]
fn a_member_that_is_nearly_a_known_one_is_refused_with_its_fix() {
    let rig = Rig::paused();
    for (owner, written, meant) in [
        ("", "filter", "filterExpression"),
        ("", "event_types", "eventTypes"),
        ("", "routes", "routing"),
        ("", "enable", "enabled"),
        ("", "processEventFrom", "processEventsFrom"),
        ("/routing/0", "secret", "secretName"),
        ("/routing/0", "secret_name", "secretName"),
        ("/routing/0", "signingSecret", "secretName"),
        ("/routing/0", "fromat", "format"),
        ("/routing/1", "timeout", "timeoutSeconds"),
        ("/routing/1", "retries", "retry"),
        ("/routing/1", "args", "argv"),
        ("/routing/2", "paths", "path"),
    ] {
        let mut body = json!({"name": "Test", "routing": each_kind_of_route()});
        body.pointer_mut(owner).unwrap()[written] = json!("KEY");
        let message = json!(rig.call("POST", "/subscriptions", body).error(400));
        if let Some(index) = owner.strip_prefix("/routing/") {
            assert_says(&message, &format!("routing[{index}]"));
        }
        assert_says(&message, &format!("{written}: is not a member"));
        assert_says(&message, &format!("write {meant}"));
    }
    assert_eq!(rig.read("/subscriptions")["totalCount"], 0);
}

#[test]
fn null_is_the_default_and_a_member_like_no_known_one_is_ignored() {
    let rig = Rig::paused();
    let plain = json!({"name": "Test", "routing": each_kind_of_route()});
    let saved = rig
        .call("POST", "/subscriptions", plain.clone())
        .expect(201);
    let mut padded = plain;
    for (owner, optional) in [
        (
            "",
            "description labels enabled eventTypes filterExpression processEventsFrom",
        ),
        ("/routing/0", "id format secretName"),
        ("/routing/1", "id timeoutSeconds retry"),
        ("/routing/2", "id"),
        ("/routing/3", "id"),
    ] {
        let owner = padded.pointer_mut(owner).unwrap();
        optional.split(' ').for_each(|it| owner[it] = Value::Null);
        for other in ["name", "comment", "note", "owner", "$schema"] {
            owner[other] = json!("Test");
        }
    }
    let replaced = rig.call("PUT", "/subscriptions/1", padded).expect(200);
    // Five on each route, and all but `name` on the subscription.
    let ignored = list(&replaced["warnings"]);
    assert_eq!(ignored.len(), 24, "{ignored:?}");
    ignored.iter().for_each(|it| assert_says(it, "is ignored"));
    let modified = json!({"modifiedOn": replaced["modifiedOn"], "warnings": ignored});
    assert_eq!(replaced, merged(saved, modified));
}

#[test]
fn what_would_keep_it_silent_is_a_warning() {
    let rig = Rig::paused();
    let warnings = |members| {
        rig.read(&format!("/subscriptions/{}", rig.subscribe(members)))["warnings"].clone()
    };
    let check = |members, part| {
        let warnings = warnings(members);
        assert_eq!(list(&warnings).len(), 1, "{warnings}");
        assert_says(&warnings[0], part);
    };
    check(
        json!({"filterExpression": "event.payload.issue.titel == 'a'"}),
        "title",
    );
    check(
        json!({"filterExpression": "event.type == 'issue.opened'"}),
        "issue.created",
    );
    let of_issues = json!({"filterExpression": "event.payload.issue.title == 'a'"});
    assert_eq!(warnings(of_issues.clone()), json!([]));
    check(merged(of_issues, json!({"eventTypes": ["push"]})), "issue");

    let signed =
        json!({"routing": [{"type": "webhook", "url": "http://localhost", "secretName": "KEY"}]});
    check(signed.clone(), "no secret named KEY");
    rig.add_secret("KEY", "not base64!");
    check(signed, "not a signing key");
}

#[test]
fn a_route_keeps_its_id_through_edits() {
    let rig = Rig::paused();
    let archive = |path: &str| json!({"type": "archive", "path": path});
    let id = rig.subscribe(json!({"routing": [archive("a"), archive("b")]}));
    let save = |routes: Value| {
        let saved = rig.edit(id, json!({"routing": routes}));
        list(&saved["routing"])
            .iter()
            .map(|it| it["id"].clone())
            .collect::<Vec<_>>()
    };
    let old = rig.read("/subscriptions/1")["routing"].clone();
    let (a, b) = (old[0]["id"].clone(), old[1]["id"].clone());
    assert!(a.is_string() && a != b);

    assert_eq!(
        save(json!([archive("b"), archive("a")])),
        [b.clone(), a.clone()]
    );
    let edited = merged(archive("c"), json!({"id": a}));
    let ids = save(json!([archive("d"), edited, edited]));
    assert_eq!(ids[1], a);
    assert!(ids[0] != b && ids[0] != a && ids[2] != a, "{ids:?}");
}
