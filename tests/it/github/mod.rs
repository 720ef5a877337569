//! The GitHub source, from plain data and against the simulator.

mod access;
mod cost;
mod events;
mod faults;
mod hints;
mod interval;
mod mentions;
mod moves;
mod normalize;
mod page_sizes;
mod polling;
mod renames;
pub mod scene;
mod site;
mod tags;
