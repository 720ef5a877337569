//! What the server knows of itself, from one start to the next shutdown.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::autostart;
use super::sample_data::SampleData;
use crate::api::{Demo, Host, SignIn};
use crate::base::{DataDir, Timestamp, clock};
use crate::service::Service;
use crate::service::backup::Restored;

pub struct Instance {
    pub sign_in: SignIn,
    demo: Option<Demo>,
    started_on: Timestamp,
    pub(super) sample_data: SampleData,
    pub(super) restored: OnceLock<Restored>,
    restart_wanted: AtomicBool,
}

impl Instance {
    pub fn new(url: String, token: String, demo: Option<Demo>) -> Self {
        Self {
            sign_in: SignIn::new(url, token),
            demo,
            started_on: clock::now(),
            sample_data: SampleData::default(),
            restored: OnceLock::new(),
            restart_wanted: AtomicBool::new(false),
        }
    }

    pub(super) fn is_restart_wanted(&self) -> bool {
        self.restart_wanted.load(Ordering::SeqCst)
    }
}

impl Host for Instance {
    fn sign_in(&self) -> &SignIn {
        &self.sign_in
    }

    fn started_on(&self) -> Timestamp {
        self.started_on
    }

    fn demo(&self) -> Option<Demo> {
        self.demo
    }

    fn restored(&self) -> Option<Restored> {
        self.restored.get().cloned()
    }

    fn set_restart_wanted(&self, wanted: bool) {
        self.restart_wanted.store(wanted, Ordering::SeqCst);
    }

    fn starts_at_login(&self, data_dir: &DataDir) -> Result<bool> {
        autostart::is_enabled(data_dir)
    }

    fn set_starts_at_login(&self, data_dir: &DataDir, enabled: bool) -> Result<()> {
        autostart::set_enabled(data_dir, enabled)
    }

    fn has_sample_data(&self, service: &Service) -> Result<bool> {
        self.sample_data.is_loaded(service)
    }

    fn load_sample_data(&self, service: &Service) -> Result<()> {
        self.sample_data.load(service)
    }

    fn remove_sample_data(&self, service: &Service) -> Result<()> {
        self.sample_data.remove(service)
    }
}
