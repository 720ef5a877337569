//! How the instance is doing, in one word and at length.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::sources::calling_out;
use crate::api::{ApiResult, Json, blocking};
use crate::base::{Timestamp, clock};
use crate::service::diagnosis::{Finding, diagnose};
use crate::service::{HealthStatus, Service, Troubles};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SystemHealth {
    pub status: HealthStatus,
    pub version: String,
    pub timestamp: Timestamp,
}

/// Tell whether Axiom works. Needs no token.
#[utoipa::path(get, path = "/api/v1/system/health", tag = "system", responses(
    (status = 200, description = "The state, whichever it is", body = SystemHealth),
))]
pub async fn get_health(State(service): State<Arc<Service>>) -> Json<SystemHealth> {
    let status = blocking(move || Ok(service.health())).await;
    Json(SystemHealth {
        status: status.unwrap_or(HealthStatus::Down),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        timestamp: clock::now(),
    })
}

/// Tell what is wrong with the store and with deliveries.
#[utoipa::path(get, path = "/internal/troubles", responses(
    (status = 200, description = "What a person should be told", body = Troubles),
))]
pub async fn get_troubles(State(service): State<Arc<Service>>) -> ApiResult<Json<Troubles>> {
    blocking(move || Ok(Json(service.troubles()?))).await
}

/// Check the clock, the proxy and each enabled source, for `axiom doctor`.
#[utoipa::path(post, path = "/internal/diagnosis", responses(
    (status = 200, description = "What was found", body = Vec<Finding>),
))]
pub async fn diagnose_instance(
    State(service): State<Arc<Service>>,
) -> ApiResult<Json<Vec<Finding>>> {
    calling_out(service, |service| Ok(Json(diagnose(service)?))).await
}
