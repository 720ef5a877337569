//! Start-up, the data folder and shutdown.

mod context;
mod data_dir;
mod private_file;
mod secrets;
mod shutdown;

pub use context::App;
pub use data_dir::DataDir;
pub use secrets::{Secret, SecretError, SecretInput, Secrets};
pub use shutdown::Shutdown;
