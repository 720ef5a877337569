use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use super::{assert_says, printed_events};
use crate::jira::rig::{DAY, Rig};
use crate::support::{Ran, TestApp};

fn title(event: &Value) -> &str {
    event["payload"]["issue"]["title"].as_str().unwrap()
}

#[test]
fn events_come_oldest_first_and_can_be_narrowed() {
    let mut rig = Rig::new();
    rig.create("Q&A + more");
    rig.create_old(2, DAY * 3);
    rig.poll();
    let stored = rig.events();
    let second = stored[1]["timestamp"].as_str().unwrap();
    assert_eq!(printed_events(&rig.app, &[]), stored);
    rig.app.kill();
    for (args, expected) in [
        (&[][..], &stored[..]),
        (&["--since", "2d"], &stored[2..]),
        (&["--since", "1 week ago"], &stored[..]),
        (&["--since", "2020-01-01"], &stored[..]),
        (&["--since", second], &stored[1..]),
        (&["--since", "2999-01-01T00:00+02:00"], &[]),
        (
            &["--filter", "event.payload.issue.title == 'Q&A + more'"],
            &stored[2..],
        ),
    ] {
        assert_eq!(printed_events(&rig.app, args), expected, "{args:?}");
    }
}

#[test]
fn a_title_stays_text_in_every_format() {
    let titles_and_cells = [
        ("\u{1b}[2Jclear\u{9b}31m\u{7f}\u{202e}!", " [2Jclear 31m  !"),
        ("=SUM(A1:A9)", "'=SUM(A1:A9)"),
        ("\t@mention", "' @mention"),
        ("-1;+2", "'-1;'+2"),
        ("Say \"héllo\",\n世界", "Say \"héllo\", 世界"),
    ];
    let rig = Rig::new();
    for (title, _) in titles_and_cells {
        rig.create(title);
    }
    rig.poll();
    let [json, table, csv] = ["json", "table", "csv"].map(|format| {
        let printed = rig
            .app
            .cli(&["events", "--format", format])
            .expect(0)
            .to_owned();
        assert!(
            !printed.contains(|it: char| it.is_control() && it != '\n'),
            "{printed:?}"
        );
        printed
    });
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    let events: Vec<Value> = json
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    assert_eq!((rows.len(), table.lines().count()), (5, 6));
    for (written, cell) in titles_and_cells {
        let index = events
            .iter()
            .position(|it| title(it) == written)
            .expect(written);
        assert_eq!(&rows[index][5], cell);
        assert_eq!(&rows[index][7], events[index]["id"].as_str().unwrap());
    }
    let row = table
        .lines()
        .find(|it| it.ends_with("=SUM(A1:A9)"))
        .unwrap();
    assert_eq!(
        row.split_whitespace().collect::<Vec<_>>()[1..4],
        ["issue.created", "site", "WEB-2"]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let rig = Rig::new();
    rig.create("Unread");
    rig.poll();
    for args in [
        &["events"][..],
        &["events", "--format", "csv"],
        &["events", "--format", "table"],
        &["completions", "zsh"],
        &["status"],
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = Ran::of(rig.app.command(args).stdout(writer));
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""), "{args:?}");
    }
}

#[test]
fn follow_goes_on_from_the_stored_events_until_axiom_stops() {
    let mut rig = Rig::new();
    rig.create("Wanted before");
    rig.poll();
    let filter = "event.payload.issue.title.startsWith('Wanted')";
    let mut command = rig.app.command(&["events", "--follow", "--filter", filter]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut titles = lines.map(|it| title(&serde_json::from_str(&it.unwrap()).unwrap()).to_owned());
    assert_eq!(titles.next().unwrap(), "Wanted before");
    rig.create("Other");
    rig.create("Wanted after");
    rig.poll();
    assert_eq!(titles.next().unwrap(), "Wanted after");

    rig.app.stop();
    assert_eq!(titles.next(), None);
    let ran = Ran::from(child.wait_with_output().unwrap());
    ran.expect(1);
    assert_says(&ran.stderr, "Axiom has stopped");
}

#[test]
fn follow_needs_an_instance() {
    let ran = TestApp::stopped().cli(&["events", "--follow"]);
    ran.expect(1);
    assert_says(&ran.stderr, "needs a running instance");
}
