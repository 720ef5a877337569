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

pub use folder_lock::{Claim, FolderLock, InstanceFile};
pub use instance::{Instance, LoginCodes, random_token};
pub use sample_data::HoldsRealData;
