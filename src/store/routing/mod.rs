//! Where routing keeps its subscriptions, its place in the order of arrival, and its ledger.

mod ledger;
mod queue;
mod rows;
mod subscriptions;

pub use ledger::*;
pub use queue::{Gate, Turn, next_turn, next_waiting_subscription};
pub(super) use rows::TABLES;
pub use subscriptions::*;
