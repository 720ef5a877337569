use std::fs;
use std::net::TcpListener;
use std::process::Stdio;

use axiom::internals::app::Claim;

use axiom::internals::base::DataDir;
use serde_json::json;

use super::access::log_in;
use super::assert_says;
use crate::jira::rig::Rig;
use crate::support::{Ran, TestApp, axiom, eventually};

fn link_in(output: &str) -> Option<&str> {
    output
        .split_whitespace()
        .find(|it| it.contains("/login#code="))
}

#[test]
fn a_second_launch_shows_the_first() {
    let app = TestApp::start();
    let second = app.cli(&["--no-open"]);
    assert_says(second.expect(0), &format!("already running at {}", app.url));
    log_in(&app, link_in(&second.stdout).unwrap()).expect(200);
    assert_eq!(second.stderr, "");

    let third = app.cli(&["--no-open", "--port", "1", "--demo"]);
    third.expect(0);
    assert_says(&third.stderr, "--port has no effect");
    assert_says(&third.stderr, "--demo has no effect");
}

#[test]
fn it_listens_on_loopback_port_9191_unless_that_is_taken() {
    let first_launch = || {
        let mut app = TestApp::stopped();
        app.args = vec!["--no-open".to_owned()];
        app.restart();
        app
    };
    // It fails if the developer's own Axiom has the port.
    let taken = TcpListener::bind("127.0.0.1:9191");
    let mut moved = first_launch();
    let url = moved.url.clone();
    assert!(url.starts_with("http://127.0.0.1:") && !url.ends_with(":9191"));
    let was_ours = taken.is_ok();
    drop(taken);
    moved.restart();
    assert_ne!(moved.url, "http://127.0.0.1:9191");
    if was_ours {
        assert_eq!(first_launch().url, "http://127.0.0.1:9191");
    }
}

#[test]
fn launches_at_the_same_instant_give_one_instance() {
    let app = TestApp::stopped();
    let launch = || {
        app.command(&["--port", "0", "--no-open"])
            .stdout(Stdio::piped())
            .spawn()
    };
    let mut launches = [(); 4].map(|()| launch().unwrap());
    eventually("three launches to end", || {
        let ended = launches.iter_mut().filter_map(|it| it.try_wait().unwrap());
        (ended.count() >= 3).then_some(())
    });
    app.cli(&["stop"]).expect(0);
    let outputs = launches.map(|it| Ran::from(it.wait_with_output().unwrap()));
    let count = |text| {
        outputs
            .iter()
            .filter(|it| it.expect(0).contains(text))
            .count()
    };
    assert_eq!(
        (count("is running at"), count("already running at")),
        (1, 3)
    );
}

#[test]
fn a_stale_instance_file_and_a_taken_port_do_no_harm() {
    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    stranger.set_nonblocking(true).unwrap();
    let address = stranger.local_addr().unwrap();
    let mut app = TestApp::stopped();
    let stale =
        json!({"url": format!("http://{address}"), "token": "old", "pid": std::process::id()});
    fs::write(app.data_dir().join("instance.json"), stale.to_string()).unwrap();
    fs::write(
        app.data_dir().join("identity.json"),
        json!({"port": address.port()}).to_string(),
    )
    .unwrap();

    let explicit = app.cli(&["--no-open", "--port", &address.port().to_string()]);
    explicit.expect(1);
    assert_says(
        &explicit.stderr,
        &format!("cannot listen on port {}", address.port()),
    );

    app.args = vec!["--no-open".to_owned()];
    app.restart();
    assert_ne!(app.url, format!("http://{address}"));
    assert!(stranger.accept().is_err(), "the stranger was called");
    let kept = fs::read_to_string(app.data_dir().join("identity.json")).unwrap();
    assert_says(
        &kept,
        &format!("\"port\": {}", app.url.rsplit(':').next().unwrap()),
    );

    let token = app.token.clone();
    app.restart();
    assert_eq!(app.token, token);
}

#[test]
fn a_launch_waits_for_a_command_and_says_why() {
    let mut app = TestApp::stopped();
    let held = Claim::wait(&DataDir::at(app.data_dir()).unwrap()).unwrap();
    app.spawn();
    eventually("the reason", || {
        app.output().find("another axiom command is using")
    });
    drop(held);
    app.wait_until_listening();
}

#[test]
fn waiting_for_an_instance_to_end_leaves_no_file_behind() {
    let app = TestApp::stopped();
    assert!(Claim::is_released_by(
        &DataDir::at(app.data_dir()).unwrap(),
        1
    ));
    assert_eq!(fs::read_dir(app.data_dir()).unwrap().count(), 0);
}

#[test]
fn two_instances_share_nothing_and_touch_nothing_else() {
    let (one, mut other) = (Rig::new(), TestApp::start());
    assert_eq!(other.get("/event-sources").expect(200)["totalCount"], 0);
    assert_eq!(other.get("/secrets").expect(200), json!([]));
    other.token.clone_from(&one.app.token);
    other.get("/secrets").error(401);
    assert!(!one.app.scratch("home").exists());
    let log = fs::read_dir(one.app.data_dir().join("logs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert_says(&fs::read_to_string(log.path()).unwrap(), "started");
}

#[test]
fn only_a_week_of_logs_is_kept() {
    let mut app = TestApp::stopped();
    let logs = app.data_dir().join("logs");
    fs::create_dir(&logs).unwrap();
    for day in 10..30 {
        fs::write(logs.join(format!("axiom.2020-01-{day}.log")), "old").unwrap();
    }
    app.restart();
    assert_eq!(fs::read_dir(logs).unwrap().count(), 7);
}

#[test]
fn the_folder_is_named_before_or_after_a_command_or_by_the_environment() {
    let app = TestApp::start();
    let folder = app.data_dir();
    for ran in [
        Ran::of(
            axiom()
                .arg("status")
                .arg("--data-dir")
                .arg(&folder)
                .env("AXIOM_HOME", app.scratch("other")),
        ),
        Ran::of(axiom().arg("status").env("AXIOM_HOME", &folder)),
    ] {
        assert_says(ran.expect(0), &app.url);
    }
}

#[cfg(unix)]
#[test]
fn every_way_to_stop_ends_it_cleanly_while_a_poll_hangs() {
    use rustix::process::{Pid, Signal, kill_process};
    let signal = |app: &TestApp, signal| {
        kill_process(Pid::from_raw(app.pid() as i32).unwrap(), signal).unwrap()
    };
    let ways: [&dyn Fn(&TestApp); 4] = [
        &|app| signal(app, Signal::INT),
        &|app| signal(app, Signal::TERM),
        &|app| assert_says(app.cli(&["stop"]).expect(0), "has stopped"),
        &|app| drop(app.post("/system/shutdown", json!({})).expect(202)),
    ];
    for stop in ways {
        let mut rig = Rig::new();
        let held = rig.hold_next(|_| true);
        rig.change_source(json!({"enabled": true}));
        held.wait_for_arrival();
        stop(&rig.app);
        assert!(rig.app.wait_for_exit().success(), "{}", rig.app.output());
        assert!(!rig.app.data_dir().join("instance.json").exists());
        assert!(!rig.app.output().contains("ERROR"), "{}", rig.app.output());
    }
}

#[cfg(target_os = "linux")]
pub mod on_the_desktop {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// An instance whose browser only notes what it is asked to show.
    pub fn with_browser() -> TestApp {
        let mut app = TestApp::stopped();
        let browser = app.scratch("browser");
        fs::write(
            app.scratch("script"),
            "#!/bin/sh\necho \"$1\" >> \"$0.shown\"\n",
        )
        .unwrap();
        // A file that this process wrote may still be open in another test's child, and so not run.
        std::process::Command::new("cp")
            .arg(app.scratch("script"))
            .arg(&browser)
            .status()
            .unwrap();
        fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
        app.env
            .push(("BROWSER".into(), browser.display().to_string()));
        app.env
            .push(("TMPDIR".into(), app.scratch("").display().to_string()));
        app.args = vec!["--port".into(), "0".into()];
        app
    }

    pub fn shown(app: &TestApp, index: usize) -> String {
        eventually("the browser", || {
            let shown = fs::read_to_string(app.scratch("browser.shown")).ok()?;
            shown.lines().nth(index).map(str::to_owned)
        })
    }

    #[test]
    fn each_launch_opens_a_link_that_signs_in() {
        let mut app = with_browser();
        app.restart();
        log_in(&app, &shown(&app, 0)).expect(200);
        app.cli(&[]).expect(0);
        log_in(&app, &shown(&app, 1)).expect(200);
    }

    #[test]
    fn with_no_browser_the_link_is_printed() {
        let mut app = TestApp::stopped();
        app.env = vec![
            ("PATH".into(), app.scratch("nothing").display().to_string()),
            ("BROWSER".into(), String::new()),
        ];
        app.args = vec!["--port".into(), "0".into()];
        app.restart();
        eventually("the notice", || {
            app.output().find("No browser could be opened")
        });
        log_in(&app, link_in(&app.output()).unwrap()).expect(200);
    }

    #[test]
    fn a_failure_to_start_reaches_a_person_without_a_terminal() {
        let app = with_browser();
        fs::write(app.data_dir().join("axiom.redb"), "not a store").unwrap();
        for (index, args) in [
            &["--port", "0"][..],
            &["--port", "0", "--no-open", "--at-login"],
        ]
        .iter()
        .enumerate()
        {
            app.cli(args).expect(1);
            assert_says(
                &fs::read_to_string(shown(&app, index)).unwrap(),
                "axiom restore FILE",
            );
        }
    }
}
