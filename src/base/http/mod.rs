//! Outgoing HTTP: timeouts, proxies and trust, and the headers that every service uses alike.

mod agent;
mod reply;

pub use agent::{agent_config, is_loopback};
pub use reply::{Reply, parse_http_date};
