//! The ways in which a reply can go wrong, whatever the service.

use std::io;
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::Reply;

/// How long a cut reply's first half is given to leave before the connection drops.
const CUT_AFTER: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub enum Fault {
    /// That status, with a short JSON error.
    Status(u16),
    /// That status, with a `Retry-After` header.
    RetryAfter { status: u16, seconds: u64 },
    /// Half of the true reply, then the connection drops.
    Cut,
    /// Half of the true reply, silence for that long, then the connection drops.
    Stall(Duration),
    /// A proxy's login page, with status 200.
    HtmlPage,
    /// Exactly this, in place of the true reply.
    Reply(Reply),
}

impl Fault {
    /// What is sent in place of the true reply, if that is not sent at all.
    pub(super) fn substitute(&self) -> Option<Reply> {
        let error = |status| Reply::json(status, &json!({"message": "Simulated failure"}));
        match self {
            Self::Status(status) => Some(error(*status)),
            Self::RetryAfter { status, seconds } => {
                Some(error(*status).with_header("Retry-After", seconds))
            }
            Self::HtmlPage => Some(Reply::html(
                200,
                "<!DOCTYPE html><title>Log in</title><h1>Log in to continue</h1>",
            )),
            Self::Reply(reply) => Some(reply.clone()),
            Self::Cut | Self::Stall(_) => None,
        }
    }

    /// The body as it reaches the client.
    pub(super) fn transmit(&self, body: Bytes) -> Body {
        let silence = match self {
            Self::Cut => CUT_AFTER,
            Self::Stall(silence) => *silence,
            _ => return body.into(),
        };
        let half = stream::iter([Ok(body.slice(..body.len() / 2))]);
        Body::from_stream(half.chain(stream::once(async move {
            tokio::time::sleep(silence).await;
            Err(io::Error::from(io::ErrorKind::ConnectionAborted))
        })))
    }
}
