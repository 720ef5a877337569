//! Tests: filter.
