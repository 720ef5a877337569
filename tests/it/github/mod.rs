//! The GitHub source, from plain data and against the simulator.

mod access;
mod cost;
mod events;
mod faults;
mod interval;
mod moves;
mod normalize;
mod polling;
pub mod scene;
mod site;
