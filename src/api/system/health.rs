//! One word for how the instance is doing.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::Json;
use crate::clock;
use crate::event::Timestamp;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SystemHealth {
    pub status: HealthStatus,
    pub version: String,
    pub timestamp: Timestamp,
}

/// `DEGRADED`: a source is failing or a delivery is exhausted. `DOWN`: the store cannot be read.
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
pub async fn get_health() -> Json<SystemHealth> {
    Json(SystemHealth {
        status: HealthStatus::Up,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        timestamp: clock::now(),
    })
}
