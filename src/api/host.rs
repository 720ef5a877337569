//! What the API needs of the program that serves it.

use std::sync::Arc;

use anyhow::Result;

use super::{ApiError, ApiResult, SignIn};
use crate::base::{DataDir, Timestamp};
use crate::event::SourceId;
use crate::service::Service;
use crate::service::backup::Restored;
use crate::sources::{NewSource, Source};

pub type SharedHost = Arc<dyn Host>;

pub trait Host: Send + Sync {
    fn sign_in(&self) -> &SignIn;

    fn started_on(&self) -> Timestamp;

    fn demo(&self) -> Option<Demo>;

    /// The restore that this start finished, if it did.
    fn restored(&self) -> Option<Restored>;

    /// Whether the next shutdown is followed by a start.
    fn set_restart_wanted(&self, wanted: bool);

    fn starts_at_login(&self, data_dir: &DataDir) -> Result<bool>;

    fn set_starts_at_login(&self, data_dir: &DataDir, enabled: bool) -> Result<()>;

    fn has_sample_data(&self, service: &Service) -> Result<bool>;

    /// Fails with [`HoldsRealData`].
    fn load_sample_data(&self, service: &Service) -> Result<()>;

    fn remove_sample_data(&self, service: &Service) -> Result<()>;
}

/// Where a launch with `--demo` keeps its data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demo {
    InNamedFolder,
    /// It is deleted when Axiom stops.
    InTemporaryFolder,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "this data folder holds the real source {0:?} or its events, and sample data is never mixed \
     in; run `axiom --demo` without --data-dir or AXIOM_HOME, which uses a temporary folder"
)]
pub struct HoldsRealData(pub SourceId);

impl dyn Host {
    pub fn is_temporary(&self) -> bool {
        self.demo() == Some(Demo::InTemporaryFolder)
    }

    /// Pointing a sample source at another site would make it a real one.
    pub fn refuse_unless_edit_is_kept(&self, saved: &Source, edit: &NewSource) -> ApiResult<()> {
        let is_moved = saved.base_url != edit.base_url.trim().trim_end_matches('/')
            || saved.configuration["apiUrl"] != edit.configuration["apiUrl"];
        match is_moved {
            true => self.refuse_unless_data_is_kept(),
            false => Ok(()),
        }
    }

    /// Call it before taking in a real source or its events.
    pub fn refuse_unless_data_is_kept(&self) -> ApiResult<()> {
        match self.is_temporary() {
            false => Ok(()),
            true => Err(ApiError::conflict(
                "This is the demo, which forgets everything when it quits, so it takes no real \
                 source and no backup. Quit it, and start Axiom without --demo.",
            )),
        }
    }
}
