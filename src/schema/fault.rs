//! What is wrong with a schema, and where.

use std::fmt::{self, Write};

use serde_json::Value;

/// A problem in a named file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {message}")]
pub struct Fault {
    pub file: String,
    pub message: String,
}

impl Fault {
    pub fn new(file: impl Into<String>, message: impl fmt::Display) -> Self {
        Self {
            file: file.into(),
            message: message.to_string(),
        }
    }
}

/// A problem at a place in a schema.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Problem {
    pub place: Place,
    pub message: String,
}

/// A path into an event, such as `$.payload.issue.labels[]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place(String);

impl Place {
    pub fn root() -> Self {
        Self("$".to_owned())
    }

    /// An odd name is quoted, which also keeps its control characters from a terminal.
    pub fn member(&self, name: &str) -> Self {
        let is_plain = |letter: char| letter.is_alphanumeric() || "_$-".contains(letter);
        if !name.is_empty() && name.chars().all(is_plain) {
            Self([&self.0, ".", name].concat())
        } else {
            Self(format!("{}[{name:?}]", self.0))
        }
    }

    pub fn other_members(&self) -> Self {
        Self([&self.0, ".*"].concat())
    }

    pub fn item(&self, index: impl fmt::Display) -> Self {
        Self(format!("{}[{index}]", self.0))
    }

    pub fn items(&self) -> Self {
        self.item("")
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem {
            place: self.clone(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Writes values as `[open, closed]`.
pub fn list<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let mut text = String::from("[");
    for (index, value) in values.into_iter().enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        let _ = match value {
            Value::String(word) => write!(text, "{separator}{word}"),
            other => write!(text, "{separator}{other}"),
        };
    }
    text + "]"
}
