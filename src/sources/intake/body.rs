//! Splits a request's body into its events, without parsing any of them.

use std::fmt;

use serde::de::{Deserializer as _, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::text_file;

/// In one request.
pub const MAX_EVENTS: usize = 1_000;
const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("The body holds no event; send one as a JSON object, or several as an array")]
    Empty,
    #[error("The body is compressed with gzip; send it uncompressed")]
    Compressed,
    #[error("The body cannot be read: {0}")]
    Encoding(#[from] std::io::Error),
    #[error("The body is not valid JSON: {0}; send one event, or an array of events")]
    Syntax(#[from] serde_json::Error),
    #[error("The body holds over 1,000 events; send fewer at once")]
    TooMany,
}

pub fn decode(body: &[u8]) -> Result<String, BodyError> {
    match body.starts_with(&GZIP_MARK) {
        true => Err(BodyError::Compressed),
        false => Ok(text_file::decode(body)?),
    }
}

pub fn split(body: &str) -> Result<Vec<&RawValue>, BodyError> {
    let events = match body.trim_start().as_bytes().first() {
        None => Vec::new(),
        Some(b'[') => {
            let mut json = serde_json::Deserializer::from_str(body);
            let events = json.deserialize_seq(Items)?;
            json.end().map(|()| events)?
        }
        Some(_) => vec![serde_json::from_str(body)?],
    };
    match events.len() {
        0 => Err(BodyError::Empty),
        1..=MAX_EVENTS => Ok(events),
        _ => Err(BodyError::TooMany),
    }
}

/// Keeps one more than is allowed, and passes over the rest.
struct Items;

impl<'de> Visitor<'de> for Items {
    type Value = Vec<&'de RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut events = Vec::new();
        while let Some(event) = items.next_element()? {
            events.push(event);
            if events.len() > MAX_EVENTS {
                return IgnoredAny.visit_seq(items).map(|_| events);
            }
        }
        Ok(events)
    }
}
