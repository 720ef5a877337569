//! Plain HTTP, where no status is an error.

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    /// Null unless the body is JSON.
    pub json: Value,
}

impl Reply {
    /// Its JSON, after checking its status.
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        self.json
    }

    /// The message of an error reply, after checking its status and its shape.
    #[track_caller]
    pub fn error(self, status: u16) -> String {
        let json = self.expect(status);
        assert_eq!(json["errorCode"], status, "{json}");
        json["message"].as_str().unwrap().to_owned()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|it| it.to_str().unwrap())
    }
}

pub fn request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<Reply, ureq::Error> {
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(super::DEADLINE * 2))
        .build()
        .new_agent();
    let request = Request::builder().method(method).uri(url);
    let request = (headers.iter()).fold(request, |it, (name, value)| it.header(*name, *value));
    let (parts, body) = agent.run(request.body(body)?)?.into_parts();
    let bytes = body.into_with_config().read_to_vec()?;
    Ok(Reply {
        status: parts.status.as_u16(),
        headers: parts.headers,
        json: serde_json::from_slice(&bytes).unwrap_or_default(),
        bytes,
    })
}
