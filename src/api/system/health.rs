//! How the instance is doing, in one word and at length.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::sources::calling_out;
use crate::api::{ApiResult, Json, blocking};
use crate::base::clock;
use crate::event::Timestamp;
use crate::service::Service;
use crate::service::diagnosis::{Finding, diagnose};
use crate::sources::HealthState;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SystemHealth {
    pub status: HealthStatus,
    pub version: String,
    pub timestamp: Timestamp,
}

/// `DEGRADED`: a source is failing, deliveries keep failing or are exhausted, or the disk refuses writes.
/// `DOWN`: the store cannot be read.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum HealthStatus {
    Up,
    Degraded,
    Down,
}

/// Tell whether Axiom works. Needs no token.
#[utoipa::path(get, path = "/api/v1/system/health", tag = "system", responses(
    (status = 200, description = "The state, whichever it is", body = SystemHealth),
))]
pub async fn get_health(State(service): State<Arc<Service>>) -> Json<SystemHealth> {
    let status = blocking(move || Ok(status_of(&service).ok())).await;
    Json(SystemHealth {
        status: status.ok().flatten().unwrap_or(HealthStatus::Down),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        timestamp: clock::now(),
    })
}

fn status_of(service: &Service) -> anyhow::Result<HealthStatus> {
    let sources = service.sources.health()?;
    let is_degraded = service.storage_failure().is_some()
        || !service.routing.trouble()?.is_empty()
        || sources.iter().any(|it| it.state == HealthState::Failing);
    Ok(if is_degraded {
        HealthStatus::Degraded
    } else {
        HealthStatus::Up
    })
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
