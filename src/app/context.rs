//! The parts of an instance, opened on one data folder.

use std::sync::Arc;

use super::{DataDir, Secrets, Shutdown};
use crate::event::Timestamp;
use crate::routing::Routing;
use crate::schema::Registry;
use crate::sources::Sources;
use crate::store::Store;

pub struct App {
    pub data_dir: DataDir,
    pub store: Store,
    pub secrets: Arc<Secrets>,
    pub registry: Arc<Registry>,
    pub sources: Sources,
    pub routing: Routing,
    pub shutdown: Shutdown,
}

impl App {
    /// Opens the folder. Nothing is polled or routed until [`Self::start`].
    pub fn open(data_dir: DataDir) -> anyhow::Result<Arc<Self>> {
        Self::with_registry(data_dir, Registry::load()?)
    }

    pub fn with_registry(data_dir: DataDir, registry: Registry) -> anyhow::Result<Arc<Self>> {
        let store = Store::open(data_dir.store_path())?;
        let secrets = Arc::new(Secrets::open(&data_dir)?);
        let registry = Arc::new(registry);
        let shutdown = Shutdown::default();
        Ok(Arc::new(Self {
            sources: Sources::new(store.clone(), Arc::clone(&secrets), Arc::clone(&registry)),
            routing: Routing::open(
                store.clone(),
                Arc::clone(&secrets),
                data_dir.clone(),
                shutdown.clone(),
            )?,
            data_dir,
            store,
            secrets,
            registry,
            shutdown,
        }))
    }

    pub fn start(&self) -> anyhow::Result<()> {
        self.routing.start()?;
        Ok(self.sources.start()?)
    }

    /// Ends all work promptly and lets go of the database file.
    pub fn stop(&self) {
        self.shutdown.request();
        self.sources.stop();
        self.routing.stop();
        if let Err(error) = self.store.close() {
            tracing::error!("cannot close the store cleanly: {error}");
        }
    }

    /// Why events cannot be stored at the moment, if they cannot.
    pub fn storage_failure(&self) -> Option<String> {
        self.store
            .write_failure()
            .or_else(|| self.sources.store_failure())
    }

    /// Removes the events dated before `cutoff` for good, and counts them.
    pub fn purge(&self, cutoff: Timestamp) -> anyhow::Result<u64> {
        self.store.refuse_events_before(cutoff)?;
        self.routing.catch_up()?;
        Ok(self.store.purge(cutoff)?)
    }
}
