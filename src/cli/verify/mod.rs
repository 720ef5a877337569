//! `axiom verify`.
