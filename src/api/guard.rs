//! Who may ask. Routes can run commands, so listening on loopback is not protection enough.

use std::net::IpAddr;

use axum::Extension;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{ApiError, ApiResult, SharedHost, SignIn, is_api, is_public};

/// On every reply that does not set its own.
const SAFE_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub async fn admit(
    Extension(host): Extension<SharedHost>,
    request: Request,
    next: Next,
) -> Response {
    let verdict = check_site(&request).and_then(|()| check_token(&request, host.sign_in()));
    let mut response = match verdict {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let is_unauthorized = response.status() == StatusCode::UNAUTHORIZED;
    let headers = response.headers_mut();
    if is_unauthorized {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    for (name, value) in SAFE_HEADERS {
        headers
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

/// `Host` stops a site that points its own name at 127.0.0.1, and `Origin` every other page.
fn check_site(request: &Request) -> ApiResult<()> {
    let forbidden = |message| Err(ApiError::new(StatusCode::FORBIDDEN, message));
    let host = request.headers().get(header::HOST);
    let Some(host) = host
        .and_then(|it| it.to_str().ok())
        .filter(|it| is_loopback(it))
    else {
        return forbidden("Host: Axiom answers only as 127.0.0.1 or localhost; use one of those");
    };
    let own_origin = format!("http://{host}");
    let mut origins = request.headers().get_all(header::ORIGIN).iter();
    if origins.any(|it| !it.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes())) {
        return forbidden("Origin: other sites may not call Axiom; use its own page or a script");
    }
    Ok(())
}

/// Any port will do, so that an SSH tunnel works.
fn is_loopback(host: &str) -> bool {
    !host.contains('@')
        && host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
        })
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let value = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn check_token(request: &Request, sign_in: &SignIn) -> ApiResult<()> {
    let path = request.uri().path();
    let is_ours = bearer_token(request.headers()).is_some_and(|it| sign_in.accepts(it));
    if is_ours || is_public(path) || !is_api(path) {
        return Ok(());
    }
    Err(ApiError::new(
        StatusCode::UNAUTHORIZED,
        "Authorization: send `Bearer TOKEN`, with the token from instance.json in the data folder",
    ))
}
