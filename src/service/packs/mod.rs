//! Packs: sources and subscriptions as a file to share.

mod export;
mod import;
mod preview;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use export::{PackLabel, export};
pub use import::{PackImport, import};
pub use preview::{PackPreview, preview};

use crate::base::{InvalidField, Timestamp};
use crate::routing::SubscriptionDraft;
use crate::sources::{NewSource, SourceError};
use crate::store::StoreError;

/// The member of a source's `configuration` that names its account.
const EMAIL: &str = "email";
/// Stands where that address was written in any other text.
pub(super) const EMAIL_REMOVED: &str = "${email}";

/// It needs `eventSources`, `subscriptions` or both.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pack {
    metadata: Option<PackMetadata>,
    event_sources: Option<Vec<NewSource>>,
    subscriptions: Option<Vec<SubscriptionDraft>>,
}

/// For people. An import ignores it.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackMetadata {
    name: Option<String>,
    description: Option<String>,
    axiom_version: Option<String>,
    exported_on: Option<Timestamp>,
}

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error(
        "eventSources, subscriptions: it has neither, so it is no pack; send what an export wrote"
    )]
    NotAPack,
    #[error(transparent)]
    Invalid(#[from] InvalidField),
    /// Another id or name would do.
    #[error("{0}")]
    Clash(InvalidField),
    #[error(transparent)]
    Source(SourceError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Pack {
    pub fn has_sources(&self) -> bool {
        self.event_sources.iter().flatten().next().is_some()
    }

    fn into_lists(self) -> Result<(Vec<NewSource>, Vec<SubscriptionDraft>), PackError> {
        match (self.event_sources, self.subscriptions) {
            (None, None) => Err(PackError::NotAPack),
            (sources, drafts) => Ok((sources.unwrap_or_default(), drafts.unwrap_or_default())),
        }
    }
}

impl PackError {
    /// Puts the item's place in the pack before the field that is refused.
    fn within(self, list: &str, index: usize) -> Self {
        let place = format!("{list}[{index}]");
        match self {
            Self::Invalid(field) => Self::Invalid(field.within(place)),
            Self::Clash(field) => Self::Clash(field.within(place)),
            other => other,
        }
    }
}

impl From<SourceError> for PackError {
    fn from(error: SourceError) -> Self {
        match error {
            SourceError::Invalid(field) => Self::Invalid(field),
            SourceError::Conflict(field) => Self::Clash(field),
            other => Self::Source(other),
        }
    }
}

fn lacks_email(source: &NewSource) -> bool {
    let takes_one = source.source_type.configuration_members().contains(&EMAIL);
    takes_one
        && source.configuration[EMAIL]
            .as_str()
            .is_none_or(str::is_empty)
}

pub(super) fn had_email_removed(draft: &SubscriptionDraft) -> bool {
    serde_json::to_string(draft).is_ok_and(|it| it.contains(EMAIL_REMOVED))
}
