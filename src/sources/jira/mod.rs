//! The Jira Cloud source.

pub mod adf;
pub mod extra_fields;
mod history;
pub mod normalize;
#[cfg(feature = "internals")]
mod standalone;
pub mod statuses;
pub mod wire;

#[cfg(feature = "internals")]
pub use standalone::events_from_json;
