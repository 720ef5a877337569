//! Trying a source before it is saved, and borrowing the `gh` tool's login.

use std::sync::Arc;

use axum::extract::State;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::calling_out;
use crate::api::{ApiError, ApiResult, Json, Query};
use crate::service::Service;
use crate::sources::{ConnectionReport, GhLogin, GhLoginError, NewSource};

/// A source that need not be saved. It may lack `id`, `name`, and projects or repositories.
#[derive(Deserialize, ToSchema)]
pub struct SourceTrial {
    #[serde(flatten)]
    source: NewSource,
    /// A token to try in place of a saved secret. It is not kept.
    token: Option<String>,
}

/// Tries an unsaved source: who its token is, and which projects or repositories that sees.
#[utoipa::path(post, path = "/api/v1/event-sources/test", tag = "sources", request_body = SourceTrial,
    responses((status = 200, description = "What was found, whether it works or not", body = ConnectionReport)))]
pub async fn test_source(
    State(service): State<Arc<Service>>,
    Json(body): Json<serde_json::Value>,
) -> ApiResult<Json<ConnectionReport>> {
    // A flattened struct cannot say which of its fields is wrong, so the source is read alone first.
    serde_path_to_error::deserialize::<_, NewSource>(&body).map_err(ApiError::bad_request)?;
    let SourceTrial { source, token } = serde_json::from_value(body)
        .map_err(|_| ApiError::bad_request("token: must be a string"))?;
    calling_out(service, move |service| {
        Ok(Json(service.sources.test(source, token)?))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct GithubSite {
    /// `https://github.com` unless given.
    base_url: Option<String>,
}

/// Says whether the `gh` tool has a login for a site.
#[utoipa::path(get, path = "/internal/gh-login", params(GithubSite),
    responses((status = 200, description = "What `gh` has", body = GhLogin)))]
pub async fn get_gh_login(
    State(service): State<Arc<Service>>,
    Query(site): Query<GithubSite>,
) -> ApiResult<Json<GhLogin>> {
    calling_out(service, move |service| {
        Ok(Json(service.sources.gh_login(site.base_url.as_deref())?))
    })
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GhLoginToSave {
    /// `https://github.com` unless given.
    base_url: Option<String>,
    /// The secret to create or to replace.
    secret_name: String,
}

/// Saves the `gh` tool's token as a secret, without showing it.
#[utoipa::path(post, path = "/internal/gh-login", request_body = GhLoginToSave,
    responses((status = 204, description = "Saved"), (status = 409, description = "`gh` has no login")))]
pub async fn save_gh_login(
    State(service): State<Arc<Service>>,
    Json(request): Json<GhLoginToSave>,
) -> ApiResult<axum::http::StatusCode> {
    calling_out(service, move |service| {
        let base_url = request.base_url.as_deref();
        service
            .sources
            .save_gh_login(base_url, request.secret_name)?;
        Ok(axum::http::StatusCode::NO_CONTENT)
    })
    .await
}

impl From<GhLoginError> for ApiError {
    fn from(error: GhLoginError) -> Self {
        match error {
            GhLoginError::Site(_) => Self::bad_request(error),
            GhLoginError::NotLoggedIn => Self::conflict(error),
            GhLoginError::Secret(error) => error.into(),
        }
    }
}
