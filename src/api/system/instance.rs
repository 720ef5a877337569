//! The running program: what it is, starting it at login, and ending it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::app::{Instance, autostart};
use crate::event::Timestamp;
use crate::routing::tables as db;
use crate::service::Service;
use crate::store::Selection;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstanceFacts {
    pub version: String,
    pub started_on: Timestamp,
    /// Whether it was launched with `--demo`.
    pub demo: bool,
    pub data_dir: String,
    pub data_size_bytes: u64,
    pub event_count: u64,
    /// Named but not saved, as after a restore on another computer.
    pub missing_secrets: Vec<MissingSecret>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MissingSecret {
    pub name: String,
    /// The names of the sources and subscriptions that need it.
    pub used_by: Vec<String>,
}

/// Describe this instance.
#[utoipa::path(get, path = "/internal/instance", responses(
    (status = 200, description = "The facts", body = InstanceFacts),
))]
pub async fn get_instance(
    State(service): State<Arc<Service>>,
    Extension(instance): Extension<Arc<Instance>>,
) -> ApiResult<Json<InstanceFacts>> {
    blocking(move || {
        Ok(Json(InstanceFacts {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            started_on: instance.started_on,
            demo: instance.is_demo,
            data_dir: service.data_dir.path().display().to_string(),
            data_size_bytes: service.data_dir.size(),
            event_count: service.store.read()?.count(&Selection::default())?,
            missing_secrets: missing_secrets(&service)?,
        }))
    })
    .await
}

fn missing_secrets(service: &Service) -> ApiResult<Vec<MissingSecret>> {
    let mut users = BTreeMap::<String, Vec<String>>::new();
    for source in service.sources.list()? {
        if let Some(name) = source.secret_name {
            users.entry(name).or_default().push(source.name);
        }
    }
    for subscription in db::subscriptions(&service.store.read()?)? {
        let names = subscription
            .routing
            .iter()
            .flat_map(|it| it.kind.secret_names());
        for name in names.collect::<BTreeSet<_>>() {
            users
                .entry(name)
                .or_default()
                .push(subscription.name.clone());
        }
    }
    users.retain(|name, _| service.secrets.value(name).is_none());
    let missing = |(name, used_by)| MissingSecret { name, used_by };
    Ok(users.into_iter().map(missing).collect())
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Autostart {
    enabled: bool,
}

/// Tell whether this instance starts at login.
#[utoipa::path(get, path = "/internal/autostart", responses(
    (status = 200, description = "The setting", body = Autostart),
))]
pub async fn get_autostart(State(service): State<Arc<Service>>) -> ApiResult<Json<Autostart>> {
    let enabled = blocking(move || Ok(autostart::is_enabled(&service.data_dir)?)).await?;
    Ok(Json(Autostart { enabled }))
}

/// Choose whether this instance starts at login.
#[utoipa::path(put, path = "/internal/autostart", request_body = Autostart, responses(
    (status = 200, description = "The setting", body = Autostart),
    (status = 409, description = "This is the demo"),
))]
pub async fn set_autostart(
    State(service): State<Arc<Service>>,
    Extension(instance): Extension<Arc<Instance>>,
    Json(Autostart { enabled }): Json<Autostart>,
) -> ApiResult<Json<Autostart>> {
    if enabled && instance.is_demo {
        return Err(ApiError::conflict(
            "enabled: the demo does not start at login; launch Axiom without --demo",
        ));
    }
    blocking(move || Ok(autostart::set_enabled(&service.data_dir, enabled)?)).await?;
    Ok(Json(Autostart { enabled }))
}

/// Stop Axiom cleanly.
#[utoipa::path(post, path = "/api/v1/system/shutdown", tag = "system", responses(
    (status = 202, description = "Axiom is stopping"),
))]
pub async fn shut_down(
    State(service): State<Arc<Service>>,
    Extension(instance): Extension<Arc<Instance>>,
) -> StatusCode {
    instance.set_restart_wanted(false);
    service.shutdown.request();
    StatusCode::ACCEPTED
}
