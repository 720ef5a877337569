//! Sets of JSON types.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use serde_json::Value;

/// The types that a schema allows. The default is all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    const INTEGER: Self = Self(2);
    /// The integers, and the numbers with a fraction.
    pub const NUMBER: Self = Self(2 | 4);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ALL: Self = Self(127);
    pub const ALL_BUT_FRACTIONS: Self = Self(127 - 4);

    const NAMED: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("null", Self::NULL),
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The narrowest named type of a value in its canonical form.
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => {
                Self::INTEGER
            }
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let is_implied = move |types| types == Self::INTEGER && self.contains(Self::NUMBER);
        Self::NAMED
            .into_iter()
            .filter(move |&(_, types)| self.contains(types) && !is_implied(types))
            .map(|(name, _)| name)
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Types {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ALL => formatter.write_str("anything"),
            Self::NONE => formatter.write_str("nothing"),
            types => formatter.write_str(&types.names().collect::<Vec<_>>().join(" or ")),
        }
    }
}
