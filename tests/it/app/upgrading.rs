//! What someone sees who waits while an older store is upgraded.

use std::fs::{self, File};
use std::path::Path;

use rustix::fs::{CWD, Mode, mkfifoat};

use super::access::log_in;
use super::assert_says;
use super::launching::on_the_desktop::{shown, with_browser};
use crate::support::{Terminal, TestApp, eventually, request};

fn add_old_store(app: &TestApp) {
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/store-format-1/axiom.redb");
    fs::copy(old, app.data_dir().join("axiom.redb")).unwrap();
}

#[test]
fn each_launch_opens_one_page_that_shows_the_progress_and_then_signs_in() {
    let mut app = with_browser();
    add_old_store(&app);
    // The secrets are read right after the upgrade, so a pipe in their place makes it last.
    let secrets = app.data_dir().join("secrets.json");
    mkfifoat(CWD, &secrets, Mode::RUSR | Mode::WUSR).unwrap();
    app.spawn();

    let first = shown(&app, 0);
    let url = first.split_once("/login#").unwrap().0;
    let get = |path: &str| request("GET", &format!("{url}{path}"), &[], b"").unwrap();
    assert_says(&get("/login").text(), "Axiom is upgrading its data");
    assert_says(&get("/api/v1/system/health").error(503), "upgrading");
    get("/internal/login-links").error(401);
    let sent = request("POST", &format!("{url}/intake/ci/v1/events"), &[], b"");
    assert_says(&sent.unwrap().error(503), "upgrading");
    eventually("all events", || {
        (get("/upgrade.json").json["percent"] == 100).then_some(())
    });

    let output = File::create(app.scratch("second.txt")).unwrap();
    let mut second = app.command(&[]);
    second.stdout(output.try_clone().unwrap()).stderr(output);
    let mut second = second.spawn().unwrap();
    let link_of_second = shown(&app, 1);
    assert!(!app.data_dir().join("instance.json").exists());

    fs::write(&secrets, "{}").unwrap();
    app.wait_until_listening();
    assert!(second.wait().unwrap().success());
    let said = fs::read_to_string(app.scratch("second.txt")).unwrap();
    assert_says(&said, "Waiting: Axiom is upgrading the data");
    assert_says(&said, "already running");
    assert_says(&app.output(), "Upgrading the data of an earlier release");
    assert_eq!(app.url, url);
    assert!(get("/upgrade.json").json.is_null());
    assert!(!app.data_dir().join("upgrade.json").exists());
    for link in [&first, &link_of_second] {
        log_in(&app, link).expect(200);
    }
    let tabs = fs::read_to_string(app.scratch("browser.shown")).unwrap();
    assert_eq!(tabs.lines().count(), 2);
}

#[test]
fn a_command_shows_a_bar_on_a_terminal_and_only_once() {
    let app = TestApp::stopped();
    add_old_store(&app);
    let mut terminal = Terminal::open();
    let mut events = app.command(&["events"]);
    let printed = terminal.show_stderr_of(&mut events).output().unwrap();
    let count = printed.stdout.iter().filter(|it| **it == b'\n').count();
    terminal.wait_for(&format!("{count} of {count} events"));
    assert_eq!(app.cli(&["events"]).stderr, "");
}

#[test]
fn a_restore_does_not_upgrade_the_store_that_it_replaces() {
    let app = TestApp::stopped();
    add_old_store(&app);
    let store = app.data_dir().join("axiom.redb");
    let old = fs::read(&store).unwrap();
    fs::write(app.scratch("backup.redb"), &old).unwrap();

    let rehearsed = app.cli(&["restore", "--dry-run", "backup.redb"]);
    assert_says(
        rehearsed.expect(0),
        "It replaces the store of an earlier release.",
    );
    assert!(fs::read(&store).unwrap() == old);

    app.cli(&["restore", "backup.redb"]).expect(0);
    let kept = Vec::from_iter(
        fs::read_dir(app.data_dir().join("backups"))
            .unwrap()
            .flatten(),
    );
    assert_eq!(kept.len(), 1);
    assert!(fs::read(kept[0].path()).unwrap() == old);
}
