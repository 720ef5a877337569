//! The Jira source, on issues that are written out by hand.

mod adf;
mod every_trigger;
mod issues;
mod rebuild;
