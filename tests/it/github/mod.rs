//! The GitHub source, from plain data and against the simulator.

mod access;
mod cost;
mod events;
mod faults;
mod further;
mod hints;
mod interval;
mod mentions;
mod moves;
mod normalize;
mod page_sizes;
mod polling;
mod renames;
mod runs;
pub mod scene;
mod site;
mod tags;
mod verify;
