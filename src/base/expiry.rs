//! A secret's `expiresOn`, as a request gives it.

use jiff::civil::Date;
use serde::{Deserialize, Deserializer, de};

use super::Timestamp;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Expiry {
    /// The member was left out.
    #[default]
    Unstated,
    Never,
    On(Timestamp),
}

impl Expiry {
    pub(super) fn or(self, known: Option<Timestamp>) -> Option<Timestamp> {
        match self {
            Self::Unstated => known,
            Self::Never => None,
            Self::On(moment) => Some(moment),
        }
    }
}

/// Null, an instant, or a day, which stands for its start in UTC.
impl<'de> Deserialize<'de> for Expiry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Some(text) = Option::<String>::deserialize(deserializer)? else {
            return Ok(Self::Never);
        };
        let instant = match text.parse::<Date>() {
            Ok(day) if day.to_string() == text => format!("{day}T00:00:00Z"),
            _ => text,
        };
        instant.parse().map(Self::On).map_err(|_| {
            de::Error::custom(
                "write a day such as 2026-10-21, or a time such as 2026-10-21T14:00:00Z",
            )
        })
    }
}
