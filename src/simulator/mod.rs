//! Stand-ins for Jira and GitHub over real HTTP, for the demo, tests and benchmarks alike.

pub mod github;
pub mod jira;
