//! Tests: jira.
