//! `axiom schemas`.
