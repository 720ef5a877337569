//! Start-up, the data folder and shutdown.

pub mod autostart;
mod context;
mod data_dir;
pub mod desktop;
pub mod diagnosis;
mod folder_lock;
mod identity;
mod instance;
pub mod logs;
mod memory;
pub mod private_file;
pub mod restore;
mod retention;
mod sample_data;
mod secrets;
pub mod server;
mod shutdown;

pub use context::App;
pub use data_dir::DataDir;
pub use folder_lock::{Claim, FolderLock, InstanceFile};
pub use instance::{Instance, LoginCodes, random_token};
pub use memory::{limit_allocator_arenas, release_freed_memory};
pub use retention::Retention;
pub use sample_data::HoldsRealData;
pub use secrets::{Secret, SecretError, SecretInput, Secrets};
pub use shutdown::Shutdown;
