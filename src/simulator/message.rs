//! What a simulator's handler is given, and what it answers.

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::http::request::Parts;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// As sent, still percent-encoded, without the query.
    pub path: String,
    /// Decoded, in the order sent.
    pub query: Vec<(String, String)>,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    pub(super) fn new(head: Parts, body: Bytes) -> Self {
        let query = head.uri.query().unwrap_or_default().as_bytes();
        Self {
            method: head.method.to_string(),
            path: head.uri.path().to_owned(),
            query: url::form_urlencoded::parse(query).into_owned().collect(),
            headers: head.headers,
            body,
        }
    }

    /// The first query parameter of that name.
    pub fn param(&self, name: &str) -> Option<&str> {
        let (_, value) = self.query.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The address that the client used, such as `http://127.0.0.1:4711`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.header("host").unwrap_or("127.0.0.1"))
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Bytes,
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: Bytes::new(),
        }
    }

    pub fn json(status: u16, body: &serde_json::Value) -> Self {
        Self::rendered_json(status, body.to_string())
    }

    pub fn rendered_json(status: u16, body: impl Into<Bytes>) -> Self {
        Self::with_body(status, "application/json;charset=UTF-8", body.into())
    }

    pub fn html(status: u16, body: impl Into<Bytes>) -> Self {
        Self::with_body(status, "text/html;charset=UTF-8", body.into())
    }

    pub fn with_header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    fn with_body(status: u16, content_type: &str, body: Bytes) -> Self {
        Self {
            body,
            ..Self::empty(status).with_header("Content-Type", content_type)
        }
    }
}
