//! The Jira source, on issues that are written out in full.

mod adf;
mod every_trigger;
mod issues;
mod rebuild;
