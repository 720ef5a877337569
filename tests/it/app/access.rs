use std::time::Duration;

use axiom::internals::api::LoginCodes;
use axiom::internals::base::clock;
use serde_json::json;

use crate::support::{Reply, TestApp, request};

fn ask(app: &TestApp, path: &str, headers: &[(&str, &str)]) -> Reply {
    request("GET", &format!("{}{path}", app.url), headers, b"").unwrap()
}

pub fn log_in(app: &TestApp, link: &str) -> Reply {
    let prefix = format!("{}/login#code=", app.url);
    let body = json!({"code": link.trim().strip_prefix(&prefix).unwrap()}).to_string();
    request("POST", &app.url_of("/internal/login"), &[], body.as_bytes()).unwrap()
}

#[test]
fn every_operation_but_health_and_login_needs_the_token() {
    let app = TestApp::start();
    for (path, method, _) in super::openapi::operations() {
        let url = app.url_of(&path.replace(['{', '}'], ""));
        let reply = request(&method, &url, &[], b"").unwrap();
        match path.as_str() {
            "/api/v1/system/health" => assert_eq!(reply.expect(200)["status"], "UP"),
            "/internal/login" => assert!(reply.error(400).contains("code")),
            _ => assert!(reply.error(401).contains("instance.json"), "{path}"),
        }
    }
}

#[test]
fn only_the_whole_token_as_a_bearer_will_do() {
    let app = TestApp::start();
    let token = &app.token;
    for (name, value, status) in [
        ("Authorization", format!("bearer {token}"), 200),
        ("Authorization", format!("Bearer {}", &token[1..]), 401),
        ("Authorization", format!("Basic {token}"), 401),
        ("Authorization", "Bearer ".to_owned(), 401),
        ("Cookie", format!("token={token}"), 401),
    ] {
        let reply = ask(&app, "/api/v1/secrets", &[(name, &value)]);
        assert_eq!(reply.status, status, "{value}");
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let app = TestApp::start();
    let bearer = format!("Bearer {}", app.token);
    for (name, value, status) in [
        ("Host", "localhost:8000", 200),
        ("Host", "[::1]:8000", 200),
        ("Host", "example.com", 403),
        ("Host", "127.0.0.1.example.com", 403),
        ("Host", "localhost.example.com:9191", 403),
        ("Origin", &app.url, 200),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "https://example.com", 403),
        ("Origin", "null", 403),
    ] {
        for path in ["/", "/api/v1/system/health", "/api/v1/secrets"] {
            let reply = ask(&app, path, &[(name, value), ("Authorization", &bearer)]);
            assert_eq!(reply.status, status, "{name}: {value} at {path}");
            assert_eq!(reply.header("access-control-allow-origin"), None);
        }
    }
}

#[test]
fn a_login_link_works_once() {
    let app = TestApp::start();
    let link = app.post("/internal/login-links", json!({})).expect(201);
    let link = link["url"].as_str().unwrap();
    assert!(!link.contains(&app.token));

    let reply = log_in(&app, link);
    assert_eq!(reply.header("set-cookie"), None);
    assert_eq!(reply.expect(200)["token"], *app.token);
    assert!(log_in(&app, link).error(401).contains("launch Axiom again"));
}

#[test]
fn a_login_code_expires() {
    let (codes, now) = (LoginCodes::default(), clock::now());
    let [prompt, late] = [(); 2].map(|()| codes.issue(now).unwrap());
    assert!(codes.redeem(&prompt, now + Duration::from_secs(299)));
    assert!(!codes.redeem(&late, now + Duration::from_secs(301)));
}

#[test]
fn every_page_is_the_web_app_under_a_strict_policy() {
    let app = TestApp::start();
    let policies = ["/", "/index.html", "/events/issue.created"].map(|path| {
        let page = ask(&app, path, &[]);
        assert_eq!(
            page.header("content-type"),
            Some("text/html; charset=utf-8")
        );
        assert!(!page.text().contains("__CSP_NONCE__") && !page.text().contains(&app.token));
        page.header("content-security-policy").unwrap().to_owned()
    });
    assert!(policies[0].starts_with("default-src 'none'; script-src 'self';"));
    assert_ne!(policies[0], policies[1], "the nonce is new each time");
    ask(&app, "/assets/missing.js", &[]).error(404);
}
