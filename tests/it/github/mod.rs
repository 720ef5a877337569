//! Tests: github.
