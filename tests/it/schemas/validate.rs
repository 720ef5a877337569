//! `axiom schemas validate`.

use serde_json::json;

use super::judge::example;
use super::scratch::{Outcome, Scratch, build_finished, savings};

fn validate(input: impl AsRef<[u8]>) -> Outcome {
    Scratch::new().pipe(input.as_ref(), "validate -")
}

#[test]
fn every_layout_reads_the_same_however_it_was_saved() {
    let mut bad = example("issue.closed");
    bad["payload"]["issue"]["state"] = json!("fermé");
    let good = example("push");
    let folder = Scratch::new();
    for text in [
        format!("{good}\n{bad}\n"),
        format!("{good}\n\u{feff}{bad}"),
        format!("{good:#}\n{bad:#}\n"),
        json!([good, bad]).to_string(),
        format!("{:#}", json!([good, bad])),
    ] {
        for bytes in savings(&text) {
            folder.write("events.json", bytes);
            let expected = [
                "$.payload.issue.state: must be one of [open, closed]",
                "1 of 2 events invalid.",
            ];
            folder.run("validate events.json").fails(&expected);
        }
    }
    validate(format!("{good:#}")).passes(&["1 event valid."]);
    validate("\n").passes(&["0 events valid.", "warning: stdin holds no events"]);
    folder
        .run("validate gone.json")
        .fails(&["cannot open gone.json"]);
}

#[test]
fn a_syntax_error_names_its_line() {
    let good = example("push");
    validate(format!("\n{good}\n{{\"id\": \n\n{good}\nhello\n")).fails(&[
        "stdin: line 3: not valid JSON: EOF",
        "stdin: line 6: not valid JSON: expected value at column 1",
        "2 of 4 events invalid.",
    ]);
    validate("\n\n{\n  \"a\": 1\n  \"b\": 2\n}")
        .fails(&["stdin: line 5: not valid JSON", "starts on line 3"]);
    validate(format!("[\n{good},\n]")).fails(&["stdin: line 3: not valid JSON: trailing comma"]);
    for document in [format!("{good:#}"), format!("[\n{good:#}]")] {
        validate(format!("// exported\n{document}"))
            .fails(&["line 1: not valid JSON", "1 of 2 events invalid."]);
    }
    validate(b"{\"a\": \"caf\xe9\"}").fails(&["line 1", "save the file as UTF-8"]);
    let (opened, closed) = ("[".repeat(10_000), "]".repeat(10_000));
    validate(format!("{good}\n{opened}")).fails(&["line 2: not valid JSON: EOF"]);
    validate(format!("{good}\n{opened}{closed}"))
        .fails(&["line 2: not valid JSON: recursion limit"]);
}

#[test]
fn an_event_is_held_to_its_own_schema_version() {
    let repository = Scratch::new();
    repository.release(&build_finished("1.0.0"));
    let mut second = build_finished("2.0.0");
    second["required"] = json!(["seconds"]);
    repository.release(&second);
    let run = |uri: &str| {
        let events = format!(
            "{}\n{}",
            example("push"),
            json!({"$schema": uri, "status": "passed"})
        );
        repository.pipe(events.as_bytes(), "validate - --schema-dir .")
    };
    run("/ci/build/finished/1.0.0").passes(&["2 events valid."]);
    run("/ci/build/finished/2.0.0").fails(&["line 2: $.seconds: is required"]);
    run("/ci/build/finished/latest").fails(&["line 2: $.seconds: is required"]);
    run("/ci/build/finished/3.0.0").fails(&["is not among Axiom's schemas or in --schema-dir"]);
    run("/axiom/push/9.0.0").fails(&["is not among"]);
    run("/../ci/build/finished/1.0.0").fails(&["leaves the repository"]);

    let event = json!({"$schema": "/ci/build/finished/1.0.0", "status": "passed"}).to_string();
    repository
        .pipe(event.as_bytes(), "validate -")
        .fails(&["is not among"]);
}

#[test]
fn a_folder_cannot_replace_axioms_own_schemas() {
    let folder = Scratch::new();
    let event = example("push");
    let uri = event["$schema"].as_str().unwrap();
    folder.write(&format!(".{uri}.json"), r#"{"required": ["other"]}"#);
    folder
        .pipe(event.to_string().as_bytes(), "validate - --schema-dir .")
        .passes(&["1 event valid."]);
}

#[test]
fn what_is_no_event_is_refused() {
    validate("{}\n7\n").fails(&[
        "line 1: $.$schema: must name the event's schema",
        "line 2: $: an event must be a JSON object",
    ]);
}

#[test]
fn quoted_text_cannot_drive_the_terminal() {
    let mut event = example("push");
    event["\u{1b}[2J"] = json!(1);
    let outcome = validate(event.to_string());
    outcome.fails(&["is not allowed"]);
    assert!(!outcome.text.contains('\u{1b}'));
}

#[test]
fn a_long_event_gets_the_verdicts_of_a_short_one() {
    let verdicts = |event: &serde_json::Value, text: &dyn Fn(&serde_json::Value) -> String| {
        let mut lines = Vec::from_iter(validate(text(event)).text.lines().map(str::to_owned));
        lines.sort();
        lines
    };
    for (pointer, value) in [
        ("/payload/issue/state", json!("open")),
        ("/payload/issue/state", json!("fermé")),
        ("/payload/issue/labels", json!(["a", 1, ["b"]])),
        ("/payload/issue/labels", json!({"a": 1})),
        ("/payload/issue", json!([])),
        ("/payload", json!({"surplus": {"a": []}})),
    ] {
        let mut event = example("issue.closed");
        *event.pointer_mut(pointer).unwrap() = value;
        // Blanks make every object and array long, and change nothing else.
        let padded = |event: &serde_json::Value| {
            let blanks = " ".repeat(140_000);
            (event.to_string().replace("{\"", &format!("{{{blanks}\"")))
                .replace(":[", &format!(":[{blanks}"))
        };
        assert_eq!(
            verdicts(&event, &padded),
            verdicts(&event, &ToString::to_string)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_line_of_20_mb_is_answered_within_600_mb_whatever_it_holds() {
    let many = |item: &str| item.repeat(20_000_000 / item.len()) + "0";
    let members: String = (0..1_700_000).map(|it| format!("\"{it}\":0,")).collect();
    let event_with = |pointer: &str, json: String| {
        let mut event = example("issue.closed");
        *event.pointer_mut(pointer).unwrap() = json!("HERE");
        event.to_string().replace("\"HERE\"", &json)
    };
    let folder = Scratch::new();
    folder.write(
        "a/1.0.0.json",
        r#"{"properties": {"list": {"uniqueItems": true}}}"#,
    );
    let labels = "/payload/issue/labels";
    for (line, expected) in [
        (
            event_with("/sourceData", format!("[{}]", many("0,"))),
            "1 event valid.",
        ),
        (
            format!(
                "[{}]",
                event_with("/sourceData", format!("[{}]", many("[[]],")))
            ),
            "1 event valid.",
        ),
        (
            event_with(labels, format!("[{}]", many("{},"))),
            "labels[49]: must be of type string",
        ),
        (
            event_with("/payload", format!("{{{members}\"a\":0}}")),
            "$: has more errors",
        ),
        (
            format!(r#"{{"$schema":"/a/1.0.0","list":[{}]}}"#, many("0,")),
            "$.list: has over 200000 values",
        ),
    ] {
        folder.write("line.json", line);
        let script = r#"ulimit -v 600000; exec "$0" schemas validate line.json --schema-dir ."#;
        let mut capped = std::process::Command::new("sh");
        capped
            .args(["-c", script])
            .arg(crate::support::axiom().get_program());
        let ran = crate::support::Ran::of(capped.current_dir(folder.path("")));
        let code = i32::from(!expected.ends_with("valid."));
        assert!(ran.expect(code).contains(expected), "{ran:?}");
    }
}

/// A pipe holds little, so by the time a write returns the program has read nearly all of it.
#[cfg(target_os = "linux")]
#[test]
fn a_million_lines_take_flat_memory() {
    use std::io::Write;

    let repository = Scratch::new();
    repository.write("a/1.0.0.json", r#"{"required": ["$schema"]}"#);
    let mut child = repository
        .command("validate - --schema-dir .")
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let tenth = "{\"$schema\":\"/a/1.0.0\"}\n".repeat(100_000);
    let peaks_in_kb: Vec<u64> = (0..10)
        .map(|_| {
            stdin.write_all(tenth.as_bytes()).unwrap();
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let mut words = status
                .split_whitespace()
                .skip_while(|word| *word != "VmHWM:");
            words.nth(1).unwrap().parse().unwrap()
        })
        .collect();
    drop(stdin);
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        b"1000000 events valid.\n"
    );
    assert!(peaks_in_kb[9] < peaks_in_kb[0] + 2000, "{peaks_in_kb:?}");
}
