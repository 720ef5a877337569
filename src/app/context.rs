//! The parts of a running instance.

pub struct App {}
