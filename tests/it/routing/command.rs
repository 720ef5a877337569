//! Running a program for each event.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::rig::{event, titled};
use super::site::{add_jira, create_issue};
use super::{Api, MARKUP_TITLE, Rig, assert_says, json_lines, merged, text};
use crate::support::{TestApp, eventually};

/// Runs `script` in `folder`.
pub fn shell(folder: &Path, script: &str) -> Value {
    json!({"type": "command", "argv": ["sh", "-c", format!("cd \"$0\"; {script}"), folder]})
}

/// Starts a child that would outlast the test, notes its pid, and waits for it.
const HANG: &str = "sleep 600 & echo $! > child; wait";

fn wait_for_child(folder: &Path) -> String {
    eventually("the child", || {
        fs::read_to_string(folder.join("child"))
            .ok()
            .filter(|it| it.ends_with('\n'))
    })
}

fn wait_for_end(pid: &str) {
    eventually("the child to end", || {
        let state = Command::new("ps")
            .args(["-o", "state=", "-p", pid.trim()])
            .output()
            .unwrap();
        matches!(state.stdout.trim_ascii().first(), None | Some(b'Z')).then_some(())
    });
}

#[test]
fn one_that_is_removed_while_it_runs_cannot_fail_the_delivery() {
    let rig = Rig::start();
    let folder = rig.folder.path();
    let script = "echo $$ > child; until [ -e go ]; do sleep 0.02; done; exit 1";
    let id = rig.subscribe(json!({"routing": [shell(folder, script)]}));
    rig.store([event("WEB-1")]);
    wait_for_child(folder);
    let archive = folder.join("archive.jsonl");
    rig.edit(
        id,
        json!({"routing": [{"type": "archive", "path": archive}]}),
    );
    fs::write(folder.join("go"), "").unwrap();

    let outcomes = rig.wait_for(id, 1, "completed")[0]["outcomes"].take();
    assert_eq!(outcomes[0]["status"], "failed");
    assert_eq!(json_lines(archive).len(), 1);
}

#[test]
fn the_event_comes_on_stdin_and_its_text_stays_text() {
    let rig = Rig::start();
    let folder = rig.folder.path();
    let script = r#"cat > event; echo "$AXIOM_EVENT_TYPE $AXIOM_EVENT_REF $AXIOM_DELIVERY_ID""#;
    let literal = format!("$AXIOM_EVENT_REF; $(touch {}/x) *", folder.display());
    let no_shell = json!({"type": "command", "argv": ["printf", "%s", literal]});
    let id = rig.subscribe(json!({"routing": [shell(folder, script), no_shell]}));
    let mut event = titled("WEB-1", MARKUP_TITLE);
    event.subject_url += MARKUP_TITLE;
    let url = event.subject_url.clone();
    rig.store([event]);

    let outcomes = rig.wait_for(id, 1, "completed")[0]["outcomes"].take();
    assert_eq!(json_lines(folder.join("event")), [rig.newest_event()]);
    let variables = format!("issue.created {url} {}\n", text(&outcomes[0]["deliveryId"]));
    assert_eq!(
        outcomes[0]["answer"],
        json!({"status": 0, "body": variables})
    );
    assert_eq!(outcomes[1]["answer"]["body"], literal);
    assert!(!folder.join("x").exists() && !Path::new("x").exists());
}

#[test]
fn a_failure_is_run_again_only_with_retry() {
    let rig = Rig::start();
    let fails_once = |file| {
        shell(
            rig.folder.path(),
            &format!("test -e {file} || {{ touch {file}; exit 3; }}"),
        )
    };
    let once = rig.subscribe(json!({"routing": [fails_once("a")]}));
    let again =
        rig.subscribe(json!({"routing": [merged(fails_once("b"), json!({"retry": true}))]}));
    let saved = rig.read(&format!("/subscriptions/{once}"))["routing"][0].take();
    assert_eq!(
        (&saved["timeoutSeconds"], &saved["retry"]),
        (&json!(60), &json!(false))
    );
    rig.store([event("WEB-1")]);

    assert_eq!(rig.wait_for(again, 1, "completed")[0]["attemptCount"], 2);
    let entry = rig.wait_for(once, 1, "exhausted").remove(0);
    assert_eq!(entry["attemptCount"], 1);
    assert_eq!(entry["outcomes"][0]["answer"]["status"], 3);
    rig.retry(&entry).expect(200);
    rig.wait_for(once, 1, "completed");
}

#[test]
fn the_tail_of_the_output_is_kept_without_secrets() {
    let rig = Rig::paused();
    let folder = rig.folder.path();
    rig.add_secret("TOKEN", "s3cret-value");
    fs::write(folder.join("token"), "s3cret-value").unwrap();
    // More than a pipe holds, which the command never reads.
    rig.store([titled("WEB-1", &"long ".repeat(50_000))]);
    let outcome = rig.try_route(shell(folder, r"seq 100000; printf '\377'; cat token >&2"));
    let output = text(&outcome["answer"]["body"]);
    assert_eq!((output.len(), &outcome["ok"]), (4096, &json!(true)));
    assert!(output.ends_with("100000\n\u{fffd}[secret]"), "{output}");

    let missing = rig.try_route(json!({"type": "command", "argv": ["no-such-program --flag"]}));
    assert_says(&missing["errorMessage"], "each argument as its own item");
}

#[test]
fn children_end_with_it_at_its_timeout() {
    let rig = Rig::paused();
    rig.store([event("WEB-1")]);
    let folder = rig.folder.path();
    // On a busy machine the second may pass before the shell has started its child.
    let child = eventually("a run that got as far as its child", || {
        let outcome = rig.try_route(merged(shell(folder, HANG), json!({"timeoutSeconds": 1})));
        assert_says(&outcome["errorMessage"], "timed out after 1 s");
        fs::read_to_string(folder.join("child"))
            .ok()
            .filter(|it| !it.is_empty())
    });
    wait_for_end(&child);
}

#[test]
fn stopping_ends_it_and_its_children() {
    let rig = Rig::start();
    let folder = rig.folder.path();
    let id = rig.subscribe(
        json!({"routing": [merged(shell(folder, HANG), json!({"timeoutSeconds": 600}))]}),
    );
    rig.store([event("WEB-1")]);
    let child = wait_for_child(folder);
    rig.app.routing.stop();
    wait_for_end(&child);
    let entry = rig.entries(id).remove(0);
    assert_eq!(
        (text(&entry["status"]), &entry["attemptCount"]),
        ("pending", &json!(0))
    );
}

/// The real binary, with one event on its way down that route.
fn running(route: impl Fn(&Path) -> Value) -> (TestApp, u64) {
    let axiom = TestApp::start();
    let id = axiom.subscribe(json!({"routing": [route(&axiom.scratch(""))]}));
    create_issue(&axiom, &add_jira(&axiom));
    (axiom, id)
}

#[test]
fn a_crash_of_axiom_ends_it_and_its_children() {
    let (mut axiom, _) = running(|folder| shell(folder, "sleep 100 & echo $! > child; wait"));
    let child = wait_for_child(&axiom.scratch(""));
    axiom.kill();
    wait_for_end(&child);
}

#[test]
fn what_it_leaves_running_on_purpose_stays() {
    let script = "(until [ -e go ] || [ ! -d \"$0\" ]; do sleep 0.05; done; echo $$ > child) > /dev/null 2>&1 &";
    let (mut axiom, id) = running(|folder| shell(folder, script));
    axiom.wait_for(id, 1, "completed");
    axiom.kill();
    fs::write(axiom.scratch("go"), "").unwrap();
    wait_for_child(&axiom.scratch(""));
}

#[cfg(target_os = "linux")]
const ESCAPE: &str = "setsid sh -c 'echo $$ > child; exec sleep 100' & wait";

#[cfg(target_os = "linux")]
#[test]
fn a_child_in_a_group_of_its_own_ends_at_the_timeout() {
    let (axiom, _) = running(|folder| {
        merged(
            shell(folder, ESCAPE),
            json!({"timeoutSeconds": 2, "retry": true}),
        )
    });
    wait_for_end(&wait_for_child(&axiom.scratch("")));
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_of_a_crashed_run_is_left_beside_its_repeat() {
    let script = format!(
        "if [ -e child ]; then ! grep -qs sleep /proc/$(cat child)/cmdline; else {ESCAPE}; fi"
    );
    let (mut axiom, id) = running(|folder| shell(folder, &script));
    wait_for_child(&axiom.scratch(""));
    axiom.restart();
    axiom.wait_for(id, 1, "completed");
}

#[cfg(target_os = "linux")]
#[test]
fn the_same_delivery_of_another_data_folder_is_left_running() {
    let other = r#"AXIOM_DATA_DIR=/other setsid sh -c 'until [ -e go ] || [ ! -d "$PWD" ]; do sleep 0.05; done; echo $$ > child' > /dev/null 2>&1 & wait"#;
    let (axiom, id) = running(|folder| merged(shell(folder, other), json!({"timeoutSeconds": 2})));
    axiom.wait_for(id, 1, "exhausted");
    fs::write(axiom.scratch("go"), "").unwrap();
    wait_for_child(&axiom.scratch(""));
}

#[test]
fn a_secret_in_an_argument_gets_a_warning() {
    let axiom = TestApp::start();
    axiom.add_secret("KEY", "value");
    let routing = json!([
        {"type": "command", "argv": ["curl", "-H", "Key: ${secret:KEY}"]},
        {"type": "archive", "path": "${secret:KEY}.jsonl"},
        {"type": "webhook", "url": "http://localhost/${secret:KEY}"},
    ]);
    let id = axiom.subscribe(json!({"routing": routing}));
    let warnings = axiom.read(&format!("/subscriptions/{id}"))["warnings"].take();
    assert_says(&warnings[0], "routing[0].argv: holds ${secret:");
    assert_says(&warnings[1], "routing[1].path: holds ${secret:");
    assert_eq!(warnings[2], Value::Null);
}
