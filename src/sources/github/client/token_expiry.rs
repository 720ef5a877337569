//! When a token expires, which GitHub says in every reply to one that does.

use std::time::Duration;

use crate::base::http::Reply;
use crate::event::Timestamp;

/// GitHub has been known to send the present time, which a token that works cannot expire at.
const TOO_NEAR: Duration = Duration::from_mins(1);

/// The header reads `2026-02-04 16:42:10 UTC` or `2026-02-06 07:42:23 +0100`.
pub(super) fn stated_in(reply: &Reply, server_now: Timestamp) -> Option<Timestamp> {
    let header = reply.header("github-authentication-token-expiration")?;
    let (time, zone) = header.trim().rsplit_once(' ')?;
    let offset = if zone == "UTC" { "Z" } else { zone };
    let expires_on: Timestamp = format!("{time}{offset}").parse().ok()?;
    (expires_on.since(server_now) > TOO_NEAR).then_some(expires_on)
}
