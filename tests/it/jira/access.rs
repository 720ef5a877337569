//! Dead tokens and hidden projects are loud, and cost no events.

use axiom::internals::simulator::jira::catalog::{ANA, ME};
use axiom::internals::simulator::jira::{CLOUD_ID, EMAIL, TOKEN};
use serde_json::json;

use super::rig::{DAY, Rig, assert_mentions, column, is_search};
use crate::support::TestApp;

#[test]
fn an_expired_token_fails_the_poll_and_all_arrives_once_it_is_replaced() {
    for public_projects in [false, true] {
        let rig = Rig::new();
        rig.world().quirks.public_projects = public_projects;
        rig.poll();
        rig.world().token = "renewed".to_owned();
        for _ in 0..3 {
            rig.create("While locked out");
            rig.clock().advance(DAY * 2);
            let message = rig.failed_poll();
            assert_mentions(&message, &["token", EMAIL, "https://"]);
            assert!(!message.contains(TOKEN));
        }
        assert_eq!(rig.health()["consecutiveFailures"], 3);

        rig.save_token("renewed");
        rig.assert_poll_completes();
        assert_eq!(rig.health()["lastError"], json!(null));
    }
}

#[test]
fn a_token_that_expires_at_any_request_of_a_poll_loses_nothing() {
    let rig = Rig::new();
    rig.world().quirks.page_cap = 2;
    for good_requests in 0.. {
        let id = rig.create("Long");
        (0..25).for_each(|_| _ = rig.comment(id, "Again"));
        (0..4).for_each(|_| _ = rig.create("Short"));
        rig.clock().advance(DAY * 2);
        let (world, mut served) = (rig.jira.shared_world(), 0);
        rig.jira.server().intercept(move |_| {
            if served == good_requests {
                world.lock().token = "renewed".to_owned();
            }
            served += 1;
            None
        });
        let log = rig.try_poll();
        rig.jira.server().clear_hooks();
        if rig.world().token == TOKEN {
            assert!(good_requests > 4);
            break;
        }
        assert_eq!(log["status"], "error", "after {good_requests}: {log}");
        assert_mentions(log["message"].as_str().unwrap(), &["token"]);
        rig.world().token = TOKEN.to_owned();
        rig.clock().advance(DAY * 2);
        rig.poll();
    }
    rig.assert_true();
}

#[test]
fn a_hidden_project_is_named_while_the_others_go_on() {
    for refuses_unknown in [false, true] {
        let rig = Rig::new();
        rig.world().quirks.refuses_unknown = refuses_unknown;
        rig.poll();
        rig.world().hidden_projects.insert("OPS".to_owned());
        rig.world().create("OPS", ANA, "Behind the curtain");
        for visible in 1..=3 {
            rig.create("In plain sight");
            rig.clock().advance(DAY * 2);
            assert_mentions(&rig.failed_poll(), &["OPS"]);
            assert_eq!(rig.stored_count(), visible);
        }
        rig.world().hidden_projects.clear();
        rig.assert_poll_completes();
    }
}

#[test]
fn a_project_that_is_hidden_in_mid_poll_loses_nothing() {
    let rig = Rig::new();
    rig.poll();
    rig.world().create("OPS", ANA, "Behind the curtain");
    rig.clock().advance(DAY * 3);
    let world = rig.jira.shared_world();
    rig.jira.server().intercept(move |request| {
        if is_search(request) {
            world.lock().hidden_projects.insert("OPS".to_owned());
        }
        None
    });
    rig.try_poll();
    rig.jira.server().clear_hooks();
    rig.world().hidden_projects.clear();
    rig.assert_poll_completes();
}

#[test]
fn a_misspelt_project_is_named_while_the_others_go_on() {
    for refuses_unknown in [false, true] {
        let rig = Rig::with(json!({"projects": ["OSP", "WEB"]}));
        rig.world().quirks.refuses_unknown = refuses_unknown;
        rig.create("In plain sight");
        assert_mentions(&rig.failed_poll(), &["OSP"]);
        rig.assert_true();
    }
}

#[test]
fn a_scoped_token_works_through_the_gateway_and_links_keep_the_site() {
    let mut rig = Rig::without_source(TestApp::start());
    rig.world().quirks.scoped_token = true;
    rig.create("Scoped");
    let refused = rig.test_connection(json!({}));
    assert_eq!(refused["ok"], false);
    assert_mentions(refused["message"].as_str().unwrap(), &["apiUrl", CLOUD_ID]);

    let through_gateway = json!({"apiUrl": rig.jira.gateway_url()});
    let accepted = rig.test_connection(through_gateway.clone());
    assert_eq!(accepted["ok"], true, "{accepted}");
    assert_eq!(accepted["account"]["login"], ME.account_id);

    rig.add_source(through_gateway);
    rig.assert_poll_completes();
    let link = format!("{}/browse/WEB-1", rig.jira.url());
    assert_eq!(column(&rig.events(), "/ref"), json!([link]));
}
