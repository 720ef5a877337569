//! The values of `--filter` and `--since`.

use jiff::tz::TimeZone;

use crate::base::clock;
use crate::event::Timestamp;
use crate::filter::{Filter, Problem};

#[derive(Debug, thiserror::Error)]
#[error("write 30m, 2h, 7d, now, 2026-10-21 or 2026-10-21T14:00Z")]
pub struct NotATime;

pub fn checked_filter(text: &str) -> Result<String, Problem> {
    Filter::parse(text).map(|_| text.to_owned())
}

/// A date or a time without an offset is in UTC, as every event's `timestamp` is.
pub fn parse_when(text: &str) -> Result<Timestamp, NotATime> {
    let (text, now) = (text.trim(), clock::now());
    let zoned = if text == "now" {
        return Ok(now);
    } else if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok(instant);
    } else if let Ok(span) = text.parse::<jiff::Span>() {
        (jiff::Timestamp::from(now).to_zoned_datetime(TimeZone::UTC)).checked_sub(span.abs())
    } else {
        (text.parse::<jiff::civil::DateTime>()).and_then(|it| it.to_zoned_datetime(TimeZone::UTC))
    };
    zoned.map(|it| it.timestamp().into()).map_err(|_| NotATime)
}
