//! The subscriptions that a person should be told about.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Routing, SubscriptionId, tables as db};
use crate::base::clock;
use crate::event::Timestamp;
use crate::store::StoreError;

/// Most failures pass within the first retries. What outlasts this is reported, whatever its cause.
const PATIENCE: Duration = Duration::from_mins(2);

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trouble {
    pub subscription_id: SubscriptionId,
    pub name: String,
    /// The deliveries that have used up their attempts and wait for a person.
    pub exhausted: u64,
    /// Set if deliveries that will be retried have been failing for minutes.
    pub failing_since: Option<Timestamp>,
    pub last_error: Option<String>,
}

impl Routing {
    pub fn trouble(&self) -> Result<Vec<Trouble>, StoreError> {
        let (snapshot, now) = (self.engine.store.read()?, clock::now());
        let mut all = Vec::new();
        for subscription in db::subscriptions(&snapshot)? {
            let tally = db::tally(&snapshot, subscription.id)?;
            let has_lasted =
                |since: &Timestamp| subscription.enabled && now.since(*since) >= PATIENCE;
            let failing_since = tally.failing_since.filter(has_lasted);
            if tally.counts.exhausted > 0 || failing_since.is_some() {
                all.push(Trouble {
                    subscription_id: subscription.id,
                    name: subscription.name,
                    exhausted: tally.counts.exhausted,
                    failing_since,
                    last_error: tally.last_error,
                });
            }
        }
        Ok(all)
    }
}
