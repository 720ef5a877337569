//! The GitHub source.
