//! A whole reply, and the headers that every service uses alike.

use std::io::Read;
use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use ureq::Body;
use ureq::http::{HeaderMap, Response};
use url::Url;

use crate::base::Timestamp;
use crate::base::clock;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// What was asked for, after any redirects.
    pub url: Url,
}

impl Reply {
    /// For a reply whose status decides. It keeps `max_bytes` of the body, or as much as came
    /// before it broke off.
    pub fn start_of(response: Response<Body>, url: Url, max_bytes: u64) -> Self {
        let (head, content) = response.into_parts();
        let mut body = Vec::new();
        let mut start = content.into_reader().take(max_bytes);
        start.read_to_end(&mut body).ok();
        Self {
            status: head.status.as_u16(),
            headers: head.headers,
            body,
            url,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// When it was sent, by the server's clock.
    pub fn date(&self) -> Option<Timestamp> {
        parse_http_date(self.header("date")?)
    }

    /// The wait that `Retry-After` asks for, in seconds or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        match value.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => Some(self.time_until(parse_http_date(value)?)),
        }
    }

    /// The time until a moment that the server names, however wrong this machine's clock is.
    pub fn time_until(&self, moment: Timestamp) -> Duration {
        moment.since(self.date().unwrap_or_else(clock::now))
    }

    pub fn redirect_target(&self) -> Option<Url> {
        let is_redirect = matches!(self.status, 301 | 302 | 303 | 307 | 308);
        self.url
            .join(self.header("location").filter(|_| is_redirect)?)
            .ok()
    }
}

pub fn parse_http_date(text: &str) -> Option<Timestamp> {
    let parser = DateTimeParser::new().relaxed_weekday(true);
    parser.parse_timestamp(text).ok().map(Timestamp::from)
}
