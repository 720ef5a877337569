//! A reader that stops reading costs the store nothing, and loses nothing.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use axiom::internals::simulator::jira::Edit;
use serde_json::Value;

use crate::jira::rig::Rig;
use crate::sources::event_list::app_with;
use crate::store::new_event;
use crate::support::{Ran, TestApp};

/// `axiom events | less`.
struct Pager {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Pager {
    fn open(app: &TestApp, args: &[&str]) -> Self {
        let mut command = app.command(args);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines }
    }

    fn read(&mut self, count: usize) -> Vec<String> {
        let id = |line: String| id_of(&serde_json::from_str(&line).unwrap());
        let lines = self.lines.by_ref().take(count);
        lines.map(Result::unwrap).map(id).collect()
    }

    fn end(self) -> Ran {
        self.child.wait_with_output().unwrap().into()
    }
}

fn id_of(event: &Value) -> String {
    event["sourceEventId"].as_str().unwrap().to_owned()
}

/// Oldest first.
fn stored_ids(rig: &Rig) -> Vec<String> {
    let page = rig.app.get("/stream/events?limit=500").expect(200);
    let items = page["items"].as_array().unwrap();
    assert_eq!(page["totalCount"], items.len());
    items.iter().rev().map(id_of).collect()
}

/// Adds more megabytes of events than sockets and pipes hold.
fn add_bulk(rig: &Rig) {
    for _ in 0..10 {
        let id = rig.create("Long");
        let text = "word ".repeat(6_000);
        rig.edit(id, [Edit::Description(Some(text.as_str().into()))]);
        for _ in 0..45 {
            rig.comment(id, "More");
        }
    }
    rig.poll();
}

fn assert_idle_polls_reuse_space(rig: &Rig) {
    let size_after = |polls| {
        (0..polls).for_each(|_| assert_eq!(rig.poll(), 0));
        let file = rig.app.data_dir().join("axiom.redb");
        file.metadata().unwrap().len()
    };
    let (before, after) = (size_after(5), size_after(100));
    assert!(after <= 2 * before, "from {before} to {after} bytes");
}

#[test]
fn a_pager_that_is_left_open_pins_no_snapshot_and_prints_each_event_once() {
    let rig = Rig::new();
    add_bulk(&rig);
    let stored = stored_ids(&rig);
    let mut pager = Pager::open(&rig.app, &["events"]);
    let mut printed = pager.read(1);
    assert_idle_polls_reuse_space(&rig);

    rig.create("Stored after the command began");
    rig.poll();
    printed.extend(pager.read(usize::MAX));
    assert_eq!(printed, stored);
    pager.end().expect(0);
}

#[test]
fn nor_does_one_that_follows() {
    let mut rig = Rig::new();
    rig.create("First");
    rig.poll();
    let mut pager = Pager::open(&rig.app, &["events", "--follow"]);
    let mut printed = pager.read(1);
    add_bulk(&rig);
    assert_idle_polls_reuse_space(&rig);

    let mut stored = stored_ids(&rig);
    printed.extend(pager.read(stored.len() - 1));
    rig.app.stop();
    printed.extend(pager.read(usize::MAX));
    printed.sort();
    stored.sort();
    assert_eq!(printed, stored);
    pager.end().expect(1);
}

#[test]
fn events_that_are_removed_while_a_pager_waits_are_owned_up_to() {
    let rig = Rig::new();
    add_bulk(&rig);
    let stored = rig.stored_count() as usize;
    let mut pager = Pager::open(&rig.app, &["events"]);
    let mut printed = pager.read(1);
    rig.app.delete(&rig.path("?deleteEvents=true")).expect(204);
    printed.extend(pager.read(usize::MAX));
    let ran = pager.end();
    ran.expect(1);
    let message = format!("{} of the events were removed", stored - printed.len());
    assert!(ran.stderr.contains(&message), "{ran:?}");
}

#[test]
fn thousands_of_events_of_one_instant_come_once_each_in_the_order_of_storing() {
    let event = |it: i64| new_event(&format!("WEB-{it}"), 0, it / 4_500);
    let app = app_with(vec![("web", (0..9_000).map(event).collect())]);
    let expected: Vec<_> = (0..9_000).map(|it| format!("WEB-{it}-0")).collect();
    let mut pager = Pager::open(&app, &["events"]);
    assert_eq!(pager.read(usize::MAX), expected);
    pager.end().expect(0);
}
