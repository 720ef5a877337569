//! The only code that knows redb.

pub mod routing;
