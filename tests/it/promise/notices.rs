//! Each of Axiom's own notices is given once, through kills, restores, sleep and wrong clocks.

use axiom::internals::simulator::Fault;
use axiom::internals::simulator::jira::TOKEN;
use serde_json::json;

use super::{DAY_SECONDS, Scene};
use crate::jira::rig::{DAY, HOUR, MINUTE, column};
use crate::notices::{notices, sentences, wait_for_notices};
use crate::routing::Api;
use crate::routing::receiver::Receiver;

const FAILING: &str = "Axiom failed to read Site";
const RECOVERED: &str = "Axiom could read Site again";
const NOTHING: [&str; 0] = [];

impl Scene {
    fn break_the_site(&self) {
        self.rig.jira.server().intercept(|_| Some(Fault::HtmlPage));
        self.rig.failed_poll();
    }

    fn fail_for_minutes(&self, minutes: u32) {
        for _ in 0..minutes {
            self.pass(MINUTE);
            self.rig.failed_poll();
        }
    }

    fn told(&self) -> Vec<String> {
        sentences(&notices(&self.rig.app))
    }

    /// A secret that has expired is reported last, so by then all others have been looked at.
    fn warnings_after_a_look(&self, number: u32) -> Vec<String> {
        self.rig.poll();
        let name = format!("~{number}");
        let marker = json!({"name": name, "value": "x", "expiresOn": "2020-01-01"});
        self.rig.app.post("/secrets", marker).expect(201);
        let mut told = crate::support::eventually("the marker", || {
            Some(self.told()).filter(|all| all.iter().any(|it| it.contains(&name)))
        });
        told.retain(|it| !it.contains('~'));
        told
    }
}

#[test]
fn a_source_that_fails_for_ten_minutes_is_reported_once_through_kills() {
    let mut scene = Scene::new();
    scene.break_the_site();
    scene.fail_for_minutes(5);
    scene.rig.app.restart();
    scene.fail_for_minutes(3);
    assert_eq!(scene.told(), NOTHING);
    scene.fail_for_minutes(2);
    assert_eq!(scene.told(), [FAILING]);

    let backup = scene.back_up();
    scene.rig.app.restart();
    scene.fail_for_minutes(2);
    scene.restore(&backup);
    scene.fail_for_minutes(2);
    scene.rig.jira.server().clear_hooks();
    scene.rig.poll();
    scene.rig.app.restart();
    scene.rig.poll();
    assert_eq!(scene.told(), [FAILING, RECOVERED]);
    let since = column(&notices(&scene.rig.app), "/payload/failingSince");
    assert_eq!(since[0], since[1]);
}

#[test]
fn neither_sleep_nor_a_jump_of_the_clock_counts_as_failing() {
    let mut scene = Scene::new();
    scene.break_the_site();
    scene.pass(HOUR * 9);
    scene.rig.failed_poll();
    scene.set_clock_error(365 * DAY_SECONDS);
    scene.rig.failed_poll();
    scene.set_clock_error(0);
    scene.rig.failed_poll();
    scene.rig.jira.server().clear_hooks();
    scene.rig.poll();
    assert_eq!(scene.told(), NOTHING);
}

#[test]
fn a_rejected_token_reaches_a_subscription_that_was_made_while_the_clock_was_ahead() {
    let (mut scene, receiver) = (Scene::new(), Receiver::accepting());
    scene.set_clock_error(365 * DAY_SECONDS);
    let types = ["source.failing", "source.recovered"];
    (scene.rig.app).subscribe(json!({"eventTypes": types, "routing": [receiver.route()]}));
    scene.set_clock_error(0);
    scene.rig.save_token("a-revoked-token");
    scene.rig.failed_poll();
    scene.rig.failed_poll();
    scene.rig.save_token(TOKEN);
    scene.rig.poll();
    receiver.wait_for(2);
    assert_eq!(scene.told(), [FAILING, RECOVERED]);
}

#[test]
fn a_secret_is_warned_of_twice_whatever_the_clock_and_retention_do() {
    const WEEK: &str = "Axiom warned that the secret KEY expires within 7 days";
    const LAST_DAY: &str = "Axiom warned that the secret KEY expires within 1 day";
    let mut scene = Scene::new();
    scene.set_clock_error(365 * DAY_SECONDS);
    scene.rig.poll();
    let expires_on = scene.rig.clock().now() + DAY * 8;
    let secret = json!({"name": "KEY", "value": "x", "expiresOn": expires_on});
    scene.rig.app.post("/secrets", secret).expect(201);
    assert_eq!(scene.warnings_after_a_look(1), NOTHING);

    scene.set_clock_error(0);
    let backup = scene.back_up();
    scene.pass(DAY + HOUR);
    assert_eq!(scene.warnings_after_a_look(2), [WEEK]);
    let first = notices(&scene.rig.app);
    let first = first
        .iter()
        .find(|it| it["payload"]["secretName"] == "KEY")
        .unwrap();
    scene.rig.app.restart();
    assert_eq!(scene.warnings_after_a_look(3), [WEEK]);

    // As with any event that a backup lacks, receivers know it by its id.
    scene.restore(&backup);
    assert_eq!(scene.warnings_after_a_look(4), [WEEK]);
    let again = wait_for_notices(&scene.rig.app, 1);
    assert!(
        again
            .iter()
            .any(|it| it["sourceEventId"] == first["sourceEventId"])
    );

    scene.pass(DAY * 3);
    scene.rig.poll();
    scene.keep_days(1);
    assert_eq!(scene.warnings_after_a_look(5), NOTHING);
    scene.pass(DAY * 3);
    assert_eq!(scene.warnings_after_a_look(6), [LAST_DAY]);
}
