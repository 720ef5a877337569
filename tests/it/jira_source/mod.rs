//! Tests: jira_source.
