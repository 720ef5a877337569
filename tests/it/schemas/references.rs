//! `$ref`s: where they may point, and how far they may grow.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::{Value, json};

use super::scratch::{Outcome, Scratch, build_finished};

fn materialize_with(folder: &Scratch, reference: &str, definitions: Value) -> Outcome {
    let mut schema = build_finished("1.0.0");
    schema["properties"]["owner"] = json!({"$ref": reference});
    schema["$defs"] = definitions;
    folder.write_json("repository/ci/build/finished/current.json", &schema);
    folder.run("materialize repository")
}

#[test]
fn every_way_of_naming_a_version_is_inlined() {
    for reference in [
        "/common/user/1.10.0#/properties/login",
        "/common/user/1.10.0.json#/properties/login",
        "/common/user/latest#/properties/login",
        "../../../common/user/current.json#/properties/login",
        "/common/user/1.10.0#/$defs/log%20in",
    ] {
        let folder = Scratch::new();
        let user = |version: &str, limit: u8| {
            json!({
                "$id": format!("/common/user/{version}"),
                "title": "common/user",
                "properties": {"login": {"$ref": "#/$defs/log in"}},
                "$defs": {"log in": {"maxLength": limit}},
            })
        };
        folder.write_json("repository/common/user/1.9.0.json", &user("1.9.0", 9));
        folder.write_json("repository/common/user/current.json", &user("1.10.0", 10));
        materialize_with(&folder, reference, json!({})).passes(&[]);
        let released = folder.read_json("repository/ci/build/finished/1.0.0.json");
        assert_eq!(
            released["properties"]["owner"],
            json!({"maxLength": 10}),
            "{reference}"
        );
    }
}

#[test]
fn a_reference_that_leaves_loops_or_dangles_is_an_error() {
    let folder = Scratch::new();
    folder.write("outside.json", "{}");
    folder.write("repository/one.json", r#"{"items": {"$ref": "two.json"}}"#);
    folder.write("repository/two.json", r#"{"$ref": "/one"}"#);
    for (reference, cause) in [
        ("../../../../outside.json", "leaves the repository"),
        ("/../outside.json", "leaves the repository"),
        ("/%2e%2e/outside.json", "leaves the repository"),
        ("..\\outside.json", "is not a path"),
        ("/common/user/1.0.0", "names no file in the repository"),
        ("#/$defs/gone", "names nothing"),
        ("#", "loops back to itself"),
        ("/one.json", "loops back to itself"),
    ] {
        materialize_with(&folder, reference, json!({}))
            .fails(&["current.json: error: $.owner", cause]);
    }
}

#[test]
fn nothing_is_fetched() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let folder = Scratch::new();
    for scheme in ["http:", ""] {
        let address = format!("{scheme}//{}/user/1.0.0", server.local_addr().unwrap());
        let unused = json!({"unused": {"$ref": address}});
        materialize_with(&folder, &address, json!({})).fails(&["remote host"]);
        materialize_with(&folder, "#/properties/status", unused).fails(&["remote host"]);
        folder
            .pipe(
                json!({"$schema": address}).to_string().as_bytes(),
                "validate -",
            )
            .fails(&["remote host"]);
    }
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn inlining_past_a_limit_is_refused() {
    let chain = |length: usize, link: &dyn Fn(Value) -> Value, last: Value| -> Value {
        let links = (0..length).map(|n| {
            (
                format!("d{n}"),
                link(json!({"$ref": format!("#/$defs/d{}", n + 1)})),
            )
        });
        links.chain([(format!("d{length}"), last)]).collect()
    };
    let doubling = |next: Value| json!({"properties": {"a": next, "b": next}});
    for (definitions, cause) in [
        (chain(40, &doubling, json!({})), "limit of 20000 subschemas"),
        (
            chain(10, &doubling, json!({"description": "x".repeat(100_000)})),
            "8 MB",
        ),
        (
            chain(60, &|next| json!({"items": next}), json!({})),
            "limit of 50 levels",
        ),
        (chain(5000, &|next| next, json!({})), "limit of 100 `$ref`s"),
    ] {
        materialize_with(&Scratch::new(), "#/$defs/d0", definitions).fails(&[cause]);
    }
}

#[cfg(unix)]
#[test]
fn links_are_accepted_unless_they_leave_the_repository() {
    use std::os::unix::fs::symlink;

    let folder = Scratch::new();
    materialize_with(&folder, "#/properties/status", json!({})).passes(&[]);
    for link in ["1.0.0", "latest", "latest.json"] {
        symlink(
            "1.0.0.json",
            folder.path("repository/ci/build/finished").join(link),
        )
        .unwrap();
    }
    folder.run("check repository").passes(&["all in order"]);

    folder.write("outside.json", "{}");
    symlink("../outside.json", folder.path("repository/link.json")).unwrap();
    materialize_with(&folder, "/link.json", json!({})).fails(&["leaves the repository"]);
}
