//! Event sources.

pub mod github;
pub mod jira;
