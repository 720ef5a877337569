//! Validate, then store: the only way an event gets in.
