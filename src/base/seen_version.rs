//! Refusing an edit that was made without seeing another one.

use std::time::Duration;

use super::Timestamp;

/// The `modifiedOn` that an editor last saw of a record. The default fits any.
#[derive(Debug, Clone, Default)]
pub struct SeenVersion(pub Option<String>);

#[derive(Debug, thiserror::Error)]
#[error("It was changed elsewhere at {0}, after you read it. Nothing was saved; read it again.")]
pub struct EditConflict(Timestamp);

impl SeenVersion {
    pub fn check(&self, modified_on: Timestamp) -> Result<(), EditConflict> {
        match &self.0 {
            Some(seen) if seen.parse().ok() != Some(modified_on) => Err(EditConflict(modified_on)),
            _ => Ok(()),
        }
    }

    /// The `modifiedOn` of an edit, which must differ from the one before.
    pub fn next(before: Option<Timestamp>, now: Timestamp) -> Timestamp {
        now + Duration::from_millis(u64::from(before == Some(now)))
    }
}
