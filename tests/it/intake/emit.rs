//! `axiom emit`.

use std::io::Write;
use std::process::Stdio;

use super::*;
use crate::routing::receiver::Receiver;
use crate::support::{Ran, eventually};

fn emit(rig: &Rig, source: &str, bytes: impl AsRef<[u8]>) -> Ran {
    fs::write(rig.app.scratch("events"), bytes).unwrap();
    rig.app.cli(&["emit", source, "events"])
}

#[test]
fn it_names_each_line_that_is_refused_and_sends_the_rest() {
    let rig = Rig::start();
    let lines = [
        deploy(1).to_string(),
        "not JSON".to_owned(),
        with(deploy(2), "stage", "beta").to_string(),
        with(deploy(1), "service", "till").to_string(),
        with(deploy(3), "service", "x".repeat(4 << 20)).to_string(),
        deploy(4).to_string(),
    ];
    let ran = emit(&rig, "ci", lines.join("\n"));
    assert_eq!(
        ran.expect(1),
        "Stored 2 events; 1 stored before; 3 refused.\n"
    );
    for said in [
        "line 2: not valid JSON",
        "line 3: $.stage",
        "line 4: warning",
        "line 5: $: is over",
    ] {
        assert_says(&ran.stderr, said);
    }
    for (source, input, cause) in [
        ("nobody", &*lines[0], "no event source"),
        ("ci", "", "holds no events"),
    ] {
        let ran = emit(&rig, source, input);
        assert_eq!(ran.expect(1), "");
        assert_says(&ran.stderr, cause);
    }
}

#[test]
fn it_says_when_a_syntax_error_keeps_it_from_the_rest() {
    const UNREAD: &str = "nothing after this was read";
    let (rig, good) = (Rig::start(), deploy(1));
    for (input, is_rest_unread) in [
        (format!("[{good}\n{good}]"), true),
        (format!("[INFO] starting\n{good}"), true),
        (format!("{{\"torn\n{good}"), true),
        (format!("{good}\n{{\"torn\n{good}"), false),
        (format!("[{good},"), false),
    ] {
        let ran = emit(&rig, "ci", &input);
        assert_says(ran.expect(1), "1 refused");
        assert_eq!(ran.stderr.contains(UNREAD), is_rest_unread, "{input}");
    }
}

#[test]
fn a_file_gives_the_same_events_however_it_was_saved() {
    let rig = Rig::start();
    let event = |service: &str| json!({"$schema": URI, "service": service, "size": u64::MAX});
    let (one, two) = (event("café"), event("till"));
    assert_eq!(
        emit(&rig, "ci", format!("{one}\n{two}\n")).expect(0),
        "Stored 2 events.\n"
    );
    let windows = format!("\u{feff}{:#}", json!([one, two])).replace('\n', "\r\n");
    let utf_16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        windows.into_bytes(),
        utf_16,
        format!("\n{one:#}\n\n{two:#}").into_bytes(),
    ] {
        assert_eq!(
            emit(&rig, "ci", bytes).expect(0),
            "Stored 0 events; 2 stored before.\n"
        );
    }
}

#[test]
fn it_works_while_axiom_is_stopped_and_the_next_start_routes() {
    let (mut rig, receiver) = (Rig::start(), Receiver::accepting());
    let filter = "event.payload.data.meta.id == '2400'";
    let draft = json!({"name": "One", "enabled": true, "filterExpression": filter, "routing": [receiver.route()]});
    rig.app.post("/subscriptions", draft).expect(201);
    rig.app.stop();
    let many = Value::from_iter((0..2500).map(deploy)).to_string();
    assert_eq!(emit(&rig, "ci", many).expect(0), "Stored 2500 events.\n");
    rig.app.restart();
    receiver.wait_for(1);
    assert_eq!(receiver.names(), [format!("{TYPE}:2400")]);
}

#[test]
fn an_event_from_a_pipe_does_not_wait_for_the_next() {
    let rig = Rig::start();
    let mut command = rig.app.command(&["emit", "ci"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    for number in 1..=2 {
        writeln!(child.stdin.as_mut().unwrap(), "{}", deploy(number)).unwrap();
        eventually("the event", || (rig.count() == number).then_some(()));
    }
    assert_eq!(
        Ran::from(child.wait_with_output().unwrap()).expect(0),
        "Stored 2 events.\n"
    );
}
