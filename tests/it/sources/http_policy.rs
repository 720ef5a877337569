//! Where requests and tokens may go.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use axiom::internals::simulator::jira::TOKEN;
use axiom::internals::simulator::{Fault, Reply};
use serde_json::json;

use crate::jira::rig::{Rig, assert_mentions, new_site};
use crate::support::TestApp;

fn redirect_all(rig: &Rig, location: String) {
    let redirect = Reply::empty(302).with_header("Location", location);
    (rig.jira.server()).intercept(move |_| Some(Fault::Reply(redirect.clone())));
}

#[test]
fn a_redirect_to_another_origin_is_not_followed() {
    let (rig, elsewhere) = (Rig::new(), new_site());
    redirect_all(&rig, elsewhere.url());
    assert_mentions(&rig.failed_poll(), &[&elsewhere.url()]);
    assert_eq!(elsewhere.server().request_count(), 0);
}

#[test]
fn doctor_does_not_name_the_target_of_a_redirect() {
    let (rig, elsewhere) = (Rig::with(json!({"enabled": true})), new_site());
    redirect_all(&rig, elsewhere.url().replace("127.0.0.1", "localhost"));
    let report = rig.app.cli(&["doctor"]).stdout;
    assert!(report.contains("pointed to another origin"), "{report}");
    assert!(!report.contains("localhost"), "{report}");
}

#[test]
fn endless_redirects_fail_the_poll() {
    let rig = Rig::new();
    redirect_all(&rig, "/again".to_owned());
    assert_mentions(&rig.failed_poll(), &["redirects"]);
}

#[test]
fn default_tokens_go_to_no_other_host() {
    let app = TestApp::start_with(&[], &[("JIRA_API_TOKEN", TOKEN)]);
    let secret = json!({"name": "JIRA_API_TOKEN", "value": TOKEN});
    app.post("/secrets", secret).expect(201);
    let mut rig = Rig::without_source(app);
    rig.add_source(json!({"secretName": null}));
    assert_mentions(&rig.failed_poll(), &["secretName"]);
    let requests = rig.jira.server().take_requests();
    assert!(
        requests
            .iter()
            .all(|it| it.header("authorization").is_none())
    );
}

#[test]
fn the_proxy_variables_are_honoured_but_not_for_loopback() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let mut rig = Rig::without_source(TestApp::start_with(&[], &[("HTTPS_PROXY", &address)]));
    rig.add_source(json!({}));
    assert_eq!(rig.poll(), 0);

    let asked = std::thread::spawn(move || {
        let connection = proxy.accept().unwrap().0;
        BufReader::new(connection).lines().next().unwrap().unwrap()
    });
    rig.change_source(json!({"baseUrl": "https://jira.invalid"}));
    assert_mentions(&rig.failed_poll(), &["jira.invalid", "proxy"]);
    assert_eq!(asked.join().unwrap(), "CONNECT jira.invalid:443 HTTP/1.1");
}
