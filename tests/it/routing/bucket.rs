//! An S3 bucket on loopback. It checks a signature's time, but not the signature.

use std::sync::Arc;

use axiom::internals::simulator::{Clock, Reply, Request, Server};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::merged;

pub const SECRET_KEY: &str = "the-secret-access-key";

pub struct Bucket {
    pub server: Server,
    pub state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// Each write that it took.
    pub versions: Vec<Request>,
    pub is_unversioned: bool,
    pub is_write_only: bool,
    pub if_none_match: IfNoneMatch,
    /// Takes writes, but answers that it failed.
    pub loses_replies: bool,
}

#[derive(Default, PartialEq)]
pub enum IfNoneMatch {
    #[default]
    Obeyed,
    Ignored,
    NotImplemented,
}

impl Bucket {
    pub fn start(state: State) -> Self {
        let (state, clock) = (Arc::new(Mutex::new(state)), Clock::default());
        let (shared, time) = (Arc::clone(&state), clock.clone());
        let answer = move |request: &Request| match is_signed_now(request, &time) {
            true => shared.lock().answer(request),
            false => refusal(403, "AccessDenied", "Request has expired"),
        };
        let server = Server::start(clock, answer).unwrap();
        Self { server, state }
    }

    pub fn route(&self, members: Value) -> Value {
        merged(route_to(&self.server.url()), members)
    }

    pub fn versions(&self) -> Vec<Request> {
        self.state.lock().versions.clone()
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Reply {
        let found = self.versions.iter().rposition(|it| it.path == request.path);
        let is_conditional = request.header("if-none-match") == Some("*");
        match (request.method.as_str(), found, &self.if_none_match) {
            ("HEAD", ..) if self.is_write_only => Reply::empty(403),
            ("HEAD", None, _) => Reply::empty(404),
            ("HEAD", Some(index), _) => self.describe(index),
            (_, _, IfNoneMatch::NotImplemented) if is_conditional => Reply::empty(501),
            (_, Some(_), IfNoneMatch::Obeyed) if is_conditional => Reply::empty(412),
            _ => {
                self.versions.push(request.clone());
                match self.loses_replies {
                    true => super::receiver::busy(),
                    false => self.describe(self.versions.len() - 1),
                }
            }
        }
    }

    fn describe(&self, index: usize) -> Reply {
        let mut reply = Reply::empty(200).with_header("etag", "\"1\"");
        for (name, value) in &self.versions[index].headers {
            if name.as_str().starts_with("x-amz-meta-") {
                reply = reply.with_header(name.as_str(), value.to_str().unwrap());
            }
        }
        match self.is_unversioned {
            true => reply,
            false => reply.with_header("x-amz-version-id", format!("v{index}")),
        }
    }
}

pub fn route_to(endpoint: &str) -> Value {
    json!({
        "type": "s3", "endpoint": endpoint, "bucket": "kept",
        "accessKeyId": "THE-KEY-ID", "secretName": "S3_KEY",
    })
}

pub fn refusal(status: u16, code: &str, message: &str) -> Reply {
    let body = format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>");
    Reply {
        body: body.into(),
        ..Reply::empty(status)
    }
}

fn is_signed_now(request: &Request, clock: &Clock) -> bool {
    let signed = DateTime::strptime("%Y%m%dT%H%M%SZ", request.param("X-Amz-Date").unwrap());
    let signed = TimeZone::UTC.to_timestamp(signed.unwrap()).unwrap();
    (signed.as_millisecond() - clock.now().as_millis()).abs() < 15 * 60_000
}
