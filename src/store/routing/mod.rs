//! Subscriptions and the delivery ledger on disk.

use super::{Result, Transaction, tables::Definition};

pub(super) const TABLES: &[Definition] = &[];

pub fn has_open_delivery(_: &Transaction, _: u64) -> Result<bool> {
    Ok(false)
}

pub fn forget_events(_: &mut Transaction, _: &[u64]) -> Result<()> {
    Ok(())
}
