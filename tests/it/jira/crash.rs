//! `kill -9` in a catch-up loses nothing, doubles nothing and keeps the progress made.

use std::thread;
use std::time::{Duration, Instant};

use axiom::internals::simulator::Fault;
use axiom::internals::simulator::jira::activity;
use fastrand::Rng;
use serde_json::json;

use super::rig::{DAY, MINUTE, Rig, is_search};
use crate::support::eventually;

const PAGE: usize = 5;
const PAGES_A_LIFE: usize = 4;

/// A site with that many month-old issues, of about five events each.
pub fn backlog(issues: u32) -> Rig {
    let (rig, mut rng) = (Rig::new(), Rng::with_seed(9));
    let ids = rig.create_old(issues, DAY * 30);
    let mut world = rig.world();
    world.quirks.page_cap = PAGE;
    for id in ids {
        for _ in 0..4 {
            world.backdate = Some(world.issues[&id].latest().at + MINUTE * rng.u32(1..900));
            let by = activity::someone(&mut rng);
            activity::advance(&mut rng, world.act(id, by));
        }
    }
    world.backdate = None;
    drop(world);
    rig
}

/// Lets that many searches through, and leaves the rest hanging.
fn hang_after(rig: &Rig, mut searches: usize) {
    rig.jira.server().clear_hooks();
    rig.jira.server().intercept(move |request| match searches {
        _ if !is_search(request) => None,
        0 => Some(Fault::Stall(DAY)),
        _ => {
            searches -= 1;
            None
        }
    });
}

/// Returns as soon as the instance writes to its store, which is most likely in a commit.
fn wait_for_a_write(rig: &Rig) {
    let store = rig.app.data_dir().join("axiom.redb");
    let modified = || store.metadata().unwrap().modified().unwrap();
    let (before, began) = (modified(), Instant::now());
    while modified() == before && began.elapsed() < Duration::from_secs(1) {
        thread::sleep(Duration::from_micros(200));
    }
}

#[test]
fn kills_at_random_points_of_a_catch_up_lose_and_double_nothing() {
    let (mut rig, mut rng) = (backlog(200), Rng::with_seed(3));
    let total = rig.truth().iter().filter(|it| !it.forgotten).count() as u64;
    // Each life gets only a few pages, so that no machine is fast enough to finish early.
    hang_after(&rig, PAGES_A_LIFE);
    rig.change_source(json!({"enabled": true, "pollInterval": 1}));
    let mut kept = 0;
    for round in 0..9 {
        match round % 3 {
            0 => eventually("progress", || (rig.stored_count() > kept).then_some(())),
            1 => thread::sleep(Duration::from_millis(rng.u64(..400))),
            _ => wait_for_a_write(&rig),
        }
        let seen = if round % 3 == 2 {
            kept
        } else {
            rig.stored_count()
        };
        rig.app.kill();
        hang_after(&rig, PAGES_A_LIFE);
        rig.app.restart();
        kept = rig.stored_count();
        assert!((seen..total).contains(&kept), "{seen} became {kept}");
    }
    rig.app.kill();
    rig.jira.server().clear_hooks();
    rig.app.restart();
    rig.assert_poll_completes();
    rig.assert_verify_agrees();
}

#[test]
fn a_catch_up_shows_its_progress_and_resumes_where_it_was_killed() {
    let mut rig = backlog(100);
    hang_after(&rig, 16);
    rig.change_source(json!({"enabled": true}));
    let issues_stored = || {
        rig.app
            .get("/stream/events?filterType=issue.created")
            .expect(200)
    };
    eventually("70 issues", || {
        issues_stored()["totalCount"].as_u64().filter(|n| *n >= 70)
    });
    assert!(rig.status()["progress"]["done"].as_u64().unwrap() > 0);

    rig.app.kill();
    rig.jira.server().clear_hooks();
    rig.jira.server().take_requests();
    rig.app.restart();
    rig.wait_for_success();
    let requests = rig.jira.server().take_requests();
    let full_pages = requests
        .iter()
        .filter(|it| it.param("expand").is_some())
        .count();
    assert!((1..50 / PAGE).contains(&full_pages), "{full_pages} pages");
    rig.assert_true();
}
