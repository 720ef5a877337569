//! Event schemas.
