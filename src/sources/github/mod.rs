//! The GitHub source: issues, pull requests, pushes, branches, tags and releases, read over REST.

pub mod cli_login;
pub mod normalize;
pub mod site;
pub mod wire;
