//! The GitHub source: issues, pull requests, pushes, branches, tags and releases, read over REST.

pub mod normalize;
pub mod wire;
