//! Subscriptions and their ledger.

mod definitions;
mod ledger;
mod overview;
mod replay;
mod trial;

use std::sync::Arc;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::ApiError;
use crate::base::InvalidField;
use crate::routing::SubscriptionError;
use crate::service::{LedgerError, Service};

pub fn routes() -> OpenApiRouter<Arc<Service>> {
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
        .routes(routes!(replay::count_replay))
        .routes(routes!(replay::replay_subscription))
        .routes(routes!(ledger::dismiss_delivery))
        .routes(routes!(ledger::dismiss_subscription_failures))
}

impl From<InvalidField> for ApiError {
    fn from(error: InvalidField) -> Self {
        Self::bad_request(error)
    }
}

impl From<SubscriptionError> for ApiError {
    fn from(error: SubscriptionError) -> Self {
        match error {
            SubscriptionError::NotFound(_) => Self::not_found(error),
            SubscriptionError::Invalid(error) => error.into(),
            SubscriptionError::Conflict(error) => error.into(),
            SubscriptionError::Store(error) => error.into(),
        }
    }
}

impl From<LedgerError> for ApiError {
    fn from(error: LedgerError) -> Self {
        match error {
            LedgerError::Event(error) => error.into(),
            LedgerError::NoEntry(_) => Self::not_found(error),
            LedgerError::NeedsNoAttention => Self::conflict(error),
            LedgerError::Subscription(error) => error.into(),
            LedgerError::Store(error) => error.into(),
        }
    }
}
