//! Start-up, the data folder and shutdown.

mod context;

pub use context::App;
