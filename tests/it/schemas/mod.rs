//! The registry, its drift guards, and the tools for versioned schemas.

mod judge;
mod registry;

pub use judge::{assert_valid_event, registry};
