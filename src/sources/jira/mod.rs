//! The Jira Cloud source.
