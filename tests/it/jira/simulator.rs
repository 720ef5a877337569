//! The simulator is as strict as Jira, or the other tests here would prove little.

use std::time::Duration;

use axiom::internals::simulator::jira::catalog::*;
use axiom::internals::simulator::jira::{Archive, EMAIL, Edit, Jira, TOKEN, differences};
use axiom::internals::simulator::{Clock, Fault};
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::{Reply, request};

pub fn call(jira: &Jira, path: &str, body: Option<Value>) -> Result<Reply, ureq::Error> {
    let credentials = BASE64_STANDARD.encode(format!("{EMAIL}:{TOKEN}"));
    let headers = [
        ("Authorization", &*format!("Basic {credentials}")),
        ("Content-Type", "application/json"),
    ];
    let method = if body.is_some() { "POST" } else { "GET" };
    let body = body.map(|body| body.to_string()).unwrap_or_default();
    let url = format!("{}/rest/api/{path}", jira.url());
    request(method, &url, &headers, body.as_bytes())
}

fn get(jira: &Jira, path: &str) -> Reply {
    call(jira, path, None).unwrap()
}

pub fn search(jira: &Jira, body: Value) -> Reply {
    call(jira, "3/search/jql", Some(body)).unwrap()
}

fn site() -> (Jira, u64) {
    let clock = Clock::stopped_at("2025-07-01T12:00:00.250Z".parse().unwrap());
    let jira = Jira::start(clock).unwrap();
    jira.world().add_project("OR", "Oregon");
    let id = jira.world().create("OR", ANA, "First");
    (jira, id)
}

#[test]
fn search_gives_only_what_is_named() {
    let (jira, id) = site();
    let bare = search(&jira, json!({"jql": "project = 'OR'"}));
    assert_eq!(bare.header("date"), Some("Tue, 01 Jul 2025 12:00:00 GMT"));
    let ids_only = json!({"issues": [{"id": id.to_string()}], "isLast": true});
    assert_eq!(bare.expect(200), ids_only);
    let named = get(&jira, "3/search/jql?jql=project%3D%22OR%22&fields=created").expect(200);
    let created = json!({"created": "2025-07-01T07:00:00.250-0500"});
    assert_eq!(named["issues"][0]["fields"], created);
}

#[test]
fn search_embeds_40_entries_newest_first_and_20_comments() {
    let (jira, id) = site();
    let mut last = 0;
    for _ in 0..45 {
        last = jira.world().act(id, ANA).edit([Edit::Rank]);
        jira.world().act(id, ANA).comment("Again");
    }
    let asked = json!({"jql": "key = OR-1", "fields": ["comment"], "expand": "changelog"});
    let issue = &search(&jira, asked).expect(200)["issues"][0];
    let (changelog, comments) = (&issue["changelog"], &issue["fields"]["comment"]);
    assert_eq!(changelog["histories"].as_array().unwrap().len(), 40);
    assert_eq!(changelog["histories"][0]["id"], last.to_string());
    assert_eq!(comments["comments"].as_array().unwrap().len(), 20);
    assert_eq!([&changelog["total"], &comments["total"]], [45, 45]);
    let paged = get(&jira, "3/issue/OR-1/changelog").expect(200);
    assert_eq!(paged["values"][44]["id"], last.to_string());
}

#[test]
fn what_jira_refuses_is_refused() {
    let (jira, _) = site();
    for body in [
        json!({"jql": "project = OR"}),
        json!({"jql": "ORDER BY updated"}),
        json!({"jql": "updated >= '2025-07-01 12:00:00'"}),
        json!({"jql": "project = 'OR'", "startAt": 0}),
        json!({"jql": "project = 'OR'", "expand": ["changelog"]}),
        json!({"jql": "project = 'OR'", "nextPageToken": "null"}),
    ] {
        assert_eq!(search(&jira, body.clone()).status, 400, "{body}");
    }
    assert_eq!(get(&jira, "2/search?jql=created%3E0").status, 410);
    assert_eq!(get(&jira, "3/search?jql=created%3E0").status, 410);
}

#[test]
fn jql_reads_times_as_jira_does() {
    let (jira, _) = site();
    jira.server().clock().advance(Duration::from_secs(600));
    for (jql, found) in [
        ("updated >= 1751371200250", 1),
        ("updated > 1751371200250", 0),
        ("updated >= '-11m'", 1),
        ("updated >= -9m", 0),
        (
            "created >= '2025/07/01 21:00' AND NOT (id < 5 OR id in (7))",
            1,
        ),
        (
            "created >= '2025-07-01 21:01' ORDER BY key DESC, created",
            0,
        ),
    ] {
        let page = search(&jira, json!({"jql": jql})).expect(200);
        assert_eq!(page["issues"].as_array().unwrap().len(), found, "{jql}");
    }
}

#[test]
fn an_expired_token_is_anonymous() {
    let (jira, _) = site();
    jira.world().token = "newer".to_owned();
    let reply = search(&jira, json!({"jql": "project = 'OR'"}));
    let reason = reply.header("x-seraph-loginreason");
    assert_eq!(reason, Some("AUTHENTICATED_FAILED"));
    assert_eq!(reply.expect(200)["issues"], json!([]));
    assert_eq!(get(&jira, "3/myself").status, 401);
}

#[test]
fn a_fault_happens_as_often_as_asked() {
    let (jira, _) = site();
    jira.server().fail(1, Fault::Cut, |_| true);
    assert!(call(&jira, "3/myself", None).is_err());
    assert_eq!(get(&jira, "3/myself").status, 200);
    assert_eq!(jira.server().request_count(), 2);
}

#[test]
fn the_big_site_pages_by_either_search() {
    let (mut world, events) = Archive::world(7, 250);
    assert!((2_200..2_800).contains(&events), "{events}");
    world.quirks.old_search = true;
    let jira = Jira::serve(0, world).unwrap();
    let old =
        "2/search?jql=project=BIG+order+by+id+asc&startAt=200&maxResults=100&expand=changelog";
    let page = get(&jira, old).expect(200);
    assert_eq!(page["total"], 250);
    assert_eq!(page["issues"].as_array().unwrap().len(), 50);
    let mut rebuilt = get(&jira, "3/issue/BIG-201").expect(200);
    // Search embeds fewer comments than the issue's own route would.
    rebuilt["fields"]["comment"]["maxResults"] = 20.into();
    assert_eq!(page["issues"][0]["fields"], rebuilt["fields"]);
}

#[test]
fn the_big_sites_ready_made_pages_are_those_that_it_would_render() {
    let jira = Jira::serve(0, Archive::world(7, 250).0).unwrap();
    let jql = "project = BIG ORDER BY created ASC";
    let all = json!({"jql": jql, "maxResults": 5_000});
    let ids = search(&jira, all).expect(200)["issues"].take();
    let is_long = |number: &usize| {
        let issue = jira
            .world()
            .find_issue(&format!("BIG-{number}"))
            .unwrap()
            .into_owned();
        issue.steps.len() > 60
    };
    let number = (1..=250).find(is_long).unwrap();
    let id = ids[number - 1]["id"].as_str().unwrap();
    for list in ["changelog", "comment"] {
        // Only a request by id is answered with what was made ahead.
        let page = |issue: &str| get(&jira, &format!("3/issue/{issue}/{list}")).expect(200);
        assert_eq!(page(id), page(&format!("BIG-{number}")));
    }
}

#[test]
fn the_judge_sees_each_kind_of_difference() {
    let (jira, _) = site();
    let truth = jira.world().truth(&[]);
    let mut right = truth[0].expected.clone();
    right["sourceEventId"] = "OR-1-created".into();
    let wrong = |pointer: &str, value: &str| {
        let mut event = right.clone();
        *event.pointer_mut(pointer).unwrap() = value.into();
        event
    };
    assert_eq!(differences(&truth, &[right.clone()]), [""; 0]);
    for (stored, complaint) in [
        (vec![], "is missing"),
        (vec![right.clone(), right.clone()], "is doubled"),
        (vec![wrong("/sourceEventId", "OR-1-7")], "never happened"),
        (
            vec![wrong("/timestamp", "2025-07-01T07:00:00Z")],
            "$.timestamp",
        ),
        (vec![wrong("/payload/issue/state", "closed")], "issue.state"),
    ] {
        let found = differences(&truth, &stored);
        assert!(found[0].contains(complaint), "{found:?}");
    }
}
