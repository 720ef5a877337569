//! From `baseUrl` to addresses. Nothing here makes a request.

use axiom::internals::sources::github::site::Site;

#[track_caller]
fn check(base_url: &str, web: &str, api: &str, is_hosted_by_github: bool) {
    let expected = Site {
        web: web.to_owned(),
        api: api.to_owned(),
        is_hosted_by_github,
    };
    assert_eq!(Site::from_base_url(base_url).unwrap(), expected);
}

#[test]
fn githubs_own_hosts_have_their_api_on_another_name() {
    for url in [
        "https://github.com",
        "http://www.GitHub.com/o/r",
        "https://api.github.com",
    ] {
        check(url, "https://github.com", "https://api.github.com", true);
    }
    for url in ["https://sample.ghe.com", "https://api.sample.ghe.com"] {
        check(
            url,
            "https://sample.ghe.com",
            "https://api.sample.ghe.com",
            true,
        );
    }
}

#[test]
fn any_other_host_is_an_enterprise_server() {
    for origin in [
        "https://git.example.com:8443",
        "https://github.com.example.com",
    ] {
        for path in ["", "/api/v3", "/api/v3/", "/o/r"] {
            check(
                &format!("{origin}{path}"),
                origin,
                &format!("{origin}/api/v3"),
                false,
            );
        }
    }
    assert!(Site::from_base_url("https://").is_err());
}
