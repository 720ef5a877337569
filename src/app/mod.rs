//! Start-up, the data folder and shutdown.

mod context;
mod data_dir;
pub mod desktop;
mod folder_lock;
mod identity;
mod instance;
pub mod logs;
pub mod private_file;
mod secrets;
pub mod server;
mod shutdown;

pub use context::App;
pub use data_dir::DataDir;
pub use folder_lock::{Claim, FolderLock, InstanceFile};
pub use instance::{Instance, LoginCodes, random_token};
pub use secrets::{Secret, SecretError, SecretInput, Secrets};
pub use shutdown::Shutdown;
