//! The REST API.

mod events;
mod filters;
mod schemas;
mod sources;
mod subscriptions;
mod verify;
