//! The program as a whole: its guard, its life cycle, its commands and its data.

mod access;
mod conventions;
mod openapi;
mod secrets;
