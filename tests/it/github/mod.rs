//! The GitHub source, from plain data and against the simulator.

mod normalize;
mod site;
