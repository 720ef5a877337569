//! Rich text as plain text.

use axiom::internals::sources::jira::adf::PlainText;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::issues::{events_with, issue};

fn plain(content: &[Value]) -> PlainText {
    PlainText::from_json(&to_raw_value(&node("doc", content)).unwrap())
}

#[track_caller]
fn check(content: &[Value], expected: &str) {
    assert_eq!(plain(content).text, expected);
}

fn node(kind: &str, content: &[Value]) -> Value {
    json!({"type": kind, "content": content})
}

fn with(kind: &str, attrs: Value, content: &[Value]) -> Value {
    json!({"type": kind, "attrs": attrs, "content": content})
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn paragraph(words: &str) -> Value {
    node("paragraph", &[text(words)])
}

#[test]
fn blocks_stay_apart_and_nothing_trails() {
    let broken = node("paragraph", &[text("a"), node("hardBreak", &[]), text("b")]);
    let code = node("codeBlock", &[text("if x:\n  y\n")]);
    let expand = with("expand", json!({"title": "More"}), &[paragraph("c")]);
    let blocks = [
        node("heading", &[text("Top")]),
        broken,
        node("paragraph", &[]),
        node("rule", &[]),
        expand,
        code,
    ];
    check(&blocks, "Top\na\nb\n---\nMore\nc\nif x:\n  y");
}

#[test]
fn lists_have_markers_and_nest() {
    let list_item = |words| node("listItem", &[paragraph(words)]);
    let inner = with(
        "orderedList",
        json!({"order": 3}),
        &[list_item("b"), list_item("c")],
    );
    check(
        &[node(
            "bulletList",
            &[node("listItem", &[paragraph("a"), inner]), list_item("d")],
        )],
        "- a\n  3. b\n  4. c\n- d",
    );
    let task = |state, words| with("taskItem", json!({"state": state}), &[text(words)]);
    check(
        &[node(
            "taskList",
            &[task("DONE", "a"), node("taskList", &[task("TODO", "b")])],
        )],
        "[x] a\n  [ ] b",
    );
}

#[test]
fn table_cells_keep_their_columns() {
    let row = |cells: [&str; 3]| {
        node(
            "tableRow",
            &cells.map(|it| node("tableCell", &[paragraph(it)])),
        )
    };
    check(
        &[node("table", &[row(["a", "b", "c"]), row(["d", "", "f"])])],
        "a | b | c\nd |  | f",
    );
}

#[test]
fn inline_nodes_are_readable() {
    let link = |words| json!({"type": "text", "text": words, "marks": [{"type": "link", "attrs": {"href": "https://example.com"}}]});
    for (inline, expected) in [
        (link("docs"), "docs (https://example.com)"),
        (link("https://example.com"), "https://example.com"),
        (
            with("mention", json!({"id": "a1", "text": "@Sample Ana"}), &[]),
            "@Sample Ana",
        ),
        (with("mention", json!({"id": "a1"}), &[]), "@a1"),
        (
            with("emoji", json!({"shortName": ":tada:", "text": "🎉"}), &[]),
            "🎉",
        ),
        (with("emoji", json!({"shortName": ":ours:"}), &[]), ":ours:"),
        (
            with("date", json!({"timestamp": "1772409600000"}), &[]),
            "2026-03-02",
        ),
        (
            with("status", json!({"text": "BLOCKED", "color": "red"}), &[]),
            "BLOCKED",
        ),
        (
            with("inlineCard", json!({"url": "https://example.com/a"}), &[]),
            "https://example.com/a",
        ),
        (
            with(
                "inlineCard",
                json!({"data": {"url": "https://example.com/b"}}),
                &[],
            ),
            "https://example.com/b",
        ),
    ] {
        check(
            &[node("paragraph", &[text("<"), inline, text(">")])],
            &format!("<{expected}>"),
        );
    }
}

#[test]
fn what_has_no_text_says_what_it_is() {
    let media = |attrs| with("media", attrs, &[]);
    let (bare, named) = (media(json!({"id": "1"})), media(json!({"alt": "plan.png"})));
    let inline = |kind, attrs| node("paragraph", &[with(kind, attrs, &[])]);
    for (block, expected) in [
        (
            node(
                "mediaSingle",
                &[bare.clone(), node("caption", &[text("Before")])],
            ),
            "[picture]\nBefore",
        ),
        (
            node("mediaSingle", std::slice::from_ref(&named)),
            "[picture: plan.png]",
        ),
        (
            node("mediaGroup", &[bare, named]),
            "[attachment]\n[attachment: plan.png]",
        ),
        (inline("mediaInline", json!({"type": "image"})), "[picture]"),
        (
            inline("mediaInline", json!({"type": "file"})),
            "[attachment]",
        ),
        (inline("emoji", json!({"id": "1f389"})), "[emoji]"),
        (
            with("embedCard", json!({"url": "https://example.com"}), &[]),
            "https://example.com",
        ),
        (
            with("blockCard", json!({"datasource": {}}), &[]),
            "[embedded content]",
        ),
        (
            with("extension", json!({"extensionKey": "chart"}), &[]),
            "[embedded content]",
        ),
    ] {
        check(&[block], expected);
    }
}

#[test]
fn unknown_nodes_are_entered_and_broken_ones_skipped() {
    check(
        &[
            node("fromTheFuture", &[paragraph("a")]),
            json!(7),
            json!({"content": "?"}),
            paragraph("b"),
        ],
        "a\nb",
    );
}

#[test]
fn mentions_are_listed_once_each() {
    let mentions = ["b", "a", "b"].map(|id| with("mention", json!({"id": id}), &[]));
    assert_eq!(plain(&[node("paragraph", &mentions)]).mentions, ["b", "a"]);
}

#[test]
fn a_plain_string_passes_through() {
    assert_eq!(
        PlainText::from_json(&to_raw_value(" *a*\n").unwrap()).text,
        " *a*\n"
    );
}

#[test]
fn no_depth_makes_an_issue_unreadable() {
    for (depth, expected) in [(150, "core"), (3_000, "[…]")] {
        let opening = r#"{"type":"blockquote","content":["#.repeat(depth);
        let deep = format!(
            r#"{{"type":"doc","content":[{opening}{}{}]}}"#,
            text("core"),
            "]}".repeat(depth)
        );
        let json = issue(json!({"description": "DEEP"}), &[])
            .to_string()
            .replace("\"DEEP\"", &deep);
        assert_eq!(
            events_with(&json, &[])[0]["payload"]["issue"]["body"],
            expected
        );
    }
}
