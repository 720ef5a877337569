//! What only the UI needs to know about subscriptions.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::find_subscription;
use crate::api::filters::parse_field;
use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::app::App;
use crate::event::{EventType, Timestamp};
use crate::routing::{self, Recipe, Start};
use crate::store::routing::{self as db, DeliveryCounts, Rule};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionHealth {
    id: u64,
    name: String,
    enabled: bool,
    counts: DeliveryCounts,
    /// Stored events were asked for, and not all have been matched yet.
    is_replaying: bool,
    #[schema(required)]
    last_delivery_at: Option<Timestamp>,
    #[schema(required)]
    last_error: Option<String>,
    #[schema(required)]
    last_error_at: Option<Timestamp>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplayCountRequest {
    /// The subscription being edited; absent for a new one.
    subscription_id: Option<u64>,
    #[serde(default)]
    event_types: Vec<EventType>,
    #[serde(default)]
    filter_expression: String,
    process_events_from: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub struct ReplayCount {
    count: u64,
}

/// List the ready-made subscriptions.
#[utoipa::path(
    get, path = "/internal/recipes",
    responses((status = 200, description = "All of them", body = Vec<Recipe>))
)]
pub async fn list_recipes() -> ApiResult<Json<Vec<Recipe>>> {
    routing::recipes().map(Json).map_err(ApiError::internal)
}

/// Sum up each subscription's ledger.
#[utoipa::path(
    get, path = "/internal/subscriptions/health",
    responses((status = 200, description = "In order of creation", body = Vec<SubscriptionHealth>))
)]
pub async fn list_subscription_health(
    State(app): State<Arc<App>>,
) -> ApiResult<Json<Vec<SubscriptionHealth>>> {
    blocking(move || {
        let snapshot = app.store.read()?;
        let mut all = Vec::new();
        for subscription in db::subscriptions(&snapshot)? {
            let tally = db::tally(&snapshot, subscription.id)?;
            all.push(SubscriptionHealth {
                id: subscription.id,
                name: subscription.name,
                enabled: subscription.enabled,
                counts: tally.counts,
                is_replaying: !db::replays(&snapshot, subscription.id)?.is_empty(),
                last_delivery_at: tally.last_delivery_at,
                last_error: tally.last_error,
                last_error_at: tally.last_error_at,
            });
        }
        Ok(Json(all))
    })
    .await
}

/// Count the stored events that saving this `processEventsFrom` would route.
#[utoipa::path(
    post, path = "/internal/subscriptions/replay-count", request_body = ReplayCountRequest,
    responses(
        (status = 200, description = "Nothing was changed", body = ReplayCount),
        (status = 404, description = "There is no such subscription"),
    )
)]
pub async fn count_replay(
    State(app): State<Arc<App>>,
    Json(request): Json<ReplayCountRequest>,
) -> ApiResult<Json<ReplayCount>> {
    blocking(move || {
        parse_field("filterExpression", Some(&request.filter_expression))?;
        let snapshot = app.store.read()?;
        let edited = request
            .subscription_id
            .map(|id| find_subscription(&snapshot, id));
        let rule = Rule {
            after_seq: 0,
            through_seq: u64::MAX,
            event_types: request.event_types,
            filter_expression: request.filter_expression,
            start: Start::Given(request.process_events_from),
        };
        let count = routing::count_replay(&snapshot, edited.transpose()?.as_ref(), rule)?;
        Ok(Json(ReplayCount { count }))
    })
    .await
}
