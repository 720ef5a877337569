//! Builds everything below and runs it: start-up, the single instance and shutdown.

pub mod autostart;
pub mod desktop;
mod folder_lock;
mod identity;
mod instance;
pub mod logs;
pub mod restore;
mod sample_data;
pub mod server;
mod signals;
mod upgrade;

pub use folder_lock::{Claim, FolderLock, InstanceFile};
pub use instance::Instance;
