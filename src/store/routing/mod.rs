//! Subscriptions and the delivery ledger on disk.
