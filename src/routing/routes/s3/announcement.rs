//! Tells the archive's listeners of an object.

use serde::Deserialize;

use super::client::{StoredObject, Version};
use super::error::S3Error;
use super::{CONTENT_TYPE, S3Route};
use crate::event::ArchiveVersionPayload;
use crate::routing::routes::{RouteContext, RouteRun};

/// What an announcement needs of an event beyond its envelope.
#[derive(Deserialize)]
struct Origin {
    #[serde(rename = "$schema")]
    schema: String,
    source: String,
}

impl S3Route {
    /// The delivery's id makes it the only one, however often the object is found again.
    pub(super) fn announce_version(
        &self,
        key: String,
        stored: StoredObject,
        run: &RouteRun<'_>,
        context: &RouteContext,
    ) -> Result<(), S3Error> {
        let Origin { schema, source } = serde_json::from_str(run.event.get())?;
        let payload = ArchiveVersionPayload {
            bucket: self.bucket.trim().to_owned(),
            key,
            version_id: match stored.version {
                Version::Id(id) => Some(id),
                Version::Unversioned => None,
                Version::Unreadable => return Err(S3Error::VersionUnreadable),
            },
            content_type: CONTENT_TYPE.to_owned(),
            expiration_days: stored.lock_days,
            schema,
            reference_id: run.envelope.id.to_string(),
            variant: format!("{source}_{}", run.envelope.event_type),
        };
        Ok(context.notices.announce(run.id, run.envelope, payload)?)
    }
}
