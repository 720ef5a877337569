//! Subscriptions and their ledger.

mod definitions;
mod ledger;
mod overview;
mod trial;

use std::sync::Arc;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::events::find_event;
use super::{ApiError, ApiResult};
use crate::app::App;
use crate::routing::{InvalidSubscription, Subscription};
use crate::store::{Snapshot, routing as db};

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(
            definitions::list_subscriptions,
            definitions::create_subscription
        ))
        .routes(routes!(
            definitions::get_subscription,
            definitions::update_subscription,
            definitions::delete_subscription
        ))
        .routes(routes!(trial::test_subscription))
        .routes(routes!(ledger::list_event_deliveries))
        .routes(routes!(ledger::retry_delivery))
        .routes(routes!(ledger::list_failed_deliveries))
        .routes(routes!(ledger::retry_subscription))
        .routes(routes!(ledger::list_subscription_deliveries))
        .routes(routes!(overview::list_recipes))
        .routes(routes!(overview::list_subscription_health))
        .routes(routes!(overview::count_replay))
}

impl From<InvalidSubscription> for ApiError {
    fn from(error: InvalidSubscription) -> Self {
        Self::bad_request(error)
    }
}

fn find_subscription(snapshot: &Snapshot, id: u64) -> ApiResult<Subscription> {
    db::subscription(snapshot, id)?.ok_or_else(|| no_subscription(id))
}

fn no_subscription(id: u64) -> ApiError {
    ApiError::not_found(format!(
        "There is no subscription {id}; GET /api/v1/subscriptions lists them"
    ))
}
