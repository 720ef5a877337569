//! Reading that loses no more than the part that is odd.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// The rows of a list, each read alone, so that a bad one costs no other.
#[derive(Debug, Clone)]
pub struct Rows<T> {
    pub readable: Vec<T>,
    /// Why each of the others could not be read.
    pub problems: Vec<String>,
}

impl<T> Rows<T> {
    pub fn count(&self) -> usize {
        self.readable.len() + self.problems.len()
    }

    pub fn append(&mut self, mut more: Self) {
        self.readable.append(&mut more.readable);
        self.problems.append(&mut more.problems);
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self {
            readable: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Rows<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rows = Self::default();
        for row in Vec::<Box<RawValue>>::deserialize(deserializer)? {
            match serde_json::from_str(row.get()) {
                Ok(row) => rows.readable.push(row),
                Err(error) => rows.problems.push(error.to_string()),
            }
        }
        Ok(rows)
    }
}

/// Reads a member whose loss does no harm: anything unexpected counts as absent.
pub(super) fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}

pub(super) fn readable_elements<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let elements: Vec<Value> = lenient(deserializer)?;
    Ok(elements
        .into_iter()
        .filter_map(|it| T::deserialize(it).ok())
        .collect())
}
