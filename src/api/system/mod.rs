//! The instance itself: its health, its data as a whole, and its life.

mod health;

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use health::{HealthStatus, SystemHealth};

use crate::app::{App, Instance};

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(health::get_health))
        .routes(routes!(shut_down))
}

/// Stop Axiom cleanly.
#[utoipa::path(post, path = "/api/v1/system/shutdown", tag = "system", responses(
    (status = 202, description = "Axiom is stopping"),
))]
async fn shut_down(
    State(app): State<Arc<App>>,
    Extension(instance): Extension<Arc<Instance>>,
) -> StatusCode {
    instance.set_restart_wanted(false);
    app.shutdown.request();
    StatusCode::ACCEPTED
}
