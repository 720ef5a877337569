//! Event sources: their settings, the one poll loop and the one HTTP policy. Each kind of source
//! is a folder that implements [`Connector`] and is named in [`SourceType`].

mod access;
mod connector;
mod error;
pub mod github;
pub mod http;
pub mod jira;
mod logs;
mod manage;
mod poll;
mod record;
mod runner;
mod scheduler;
mod source;
mod state;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

pub use crate::ingest::Item;
pub use access::{Access, find_token};
pub use connector::{Account, ConnectionReport, Connector, Scope, SourceType};
pub use error::{PollError, SourceError};
pub use logs::{PollLog, PollStatus};
pub use poll::{Poll, Trigger};
pub use record::SourceRecord;
pub use scheduler::wait_after;
pub use source::{NewSource, Source};
pub use state::{HealthState, Progress, SourceHealth, SourceStatus, last_online_at};

use crate::app::{Secrets, Shutdown};
use crate::schema::Registry;
use crate::store::Store;

/// All of an instance's sources. Clones share them. Every call blocks.
#[derive(Clone)]
pub struct Sources(Arc<Shared>);

struct Shared {
    store: Store,
    secrets: Arc<Secrets>,
    registry: Arc<Registry>,
    slots: Mutex<HashMap<String, Arc<runner::Slot>>>,
    /// Held while a source is changed, since that can take several commits.
    editing: Mutex<()>,
    stopped: Shutdown,
    /// Set, and signalled, when the scheduler should look again.
    reschedule: (Mutex<bool>, Condvar),
}

impl Sources {
    pub fn new(store: Store, secrets: Arc<Secrets>, registry: Arc<Registry>) -> Self {
        Self(Arc::new(Shared {
            store,
            secrets,
            registry,
            slots: Mutex::default(),
            editing: Mutex::default(),
            stopped: Shutdown::default(),
            reschedule: Default::default(),
        }))
    }
}
