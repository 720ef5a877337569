//! Secrets. A value goes in and never comes out.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;

use super::endpoints::endpoints;
use super::{ApiError, ApiResult, Json, Path, blocking};
use crate::base::{Secret, SecretError, SecretId, SecretInput};
use crate::service::{SecretChangeError, Service};

endpoints! {
    list_secrets,
    create_secret,
    update_secret,
    delete_secret,
}

/// List the secrets, without their values.
#[utoipa::path(get, path = "/api/v1/secrets", tag = "secrets", responses(
    (status = 200, description = "Every secret, sorted by name", body = Vec<Secret>),
))]
async fn list_secrets(State(service): State<Arc<Service>>) -> ApiResult<Json<Vec<Secret>>> {
    blocking(move || Ok(Json(service.secrets.list()))).await
}

/// Store a secret.
#[utoipa::path(post, path = "/api/v1/secrets", tag = "secrets", request_body = SecretInput, responses(
    (status = 201, description = "The secret, without its value", body = Secret),
    (status = 409, description = "The name is taken"),
))]
async fn create_secret(
    State(service): State<Arc<Service>>,
    Json(input): Json<SecretInput>,
) -> ApiResult<(StatusCode, Json<Secret>)> {
    let secret = blocking(move || Ok(service.create_secret(input)?)).await?;
    Ok((StatusCode::CREATED, Json(secret)))
}

/// Change a secret. The sources and subscriptions that refer to it follow a new name.
#[utoipa::path(put, path = "/api/v1/secrets/{id}", tag = "secrets", params(("id" = u64, Path)),
    request_body = SecretInput, responses(
    (status = 200, description = "The secret, without its value", body = Secret),
    (status = 409, description = "The name is taken"),
))]
async fn update_secret(
    State(service): State<Arc<Service>>,
    Path(id): Path<SecretId>,
    Json(input): Json<SecretInput>,
) -> ApiResult<Json<Secret>> {
    blocking(move || Ok(Json(service.update_secret(id, input)?))).await
}

/// Delete a secret.
#[utoipa::path(delete, path = "/api/v1/secrets/{id}", tag = "secrets", params(("id" = u64, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_secret(
    State(service): State<Arc<Service>>,
    Path(id): Path<SecretId>,
) -> ApiResult<StatusCode> {
    blocking(move || Ok(service.delete_secret(id)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

impl From<SecretError> for ApiError {
    fn from(error: SecretError) -> Self {
        match error {
            SecretError::Invalid(_) => Self::bad_request(error),
            SecretError::NameTaken(_) => Self::conflict(error),
            SecretError::NotFound(_) => Self::not_found(error),
            SecretError::Unreadable { .. } | SecretError::Unwritable { .. } => {
                Self::internal(error)
            }
        }
    }
}

impl From<SecretChangeError> for ApiError {
    fn from(error: SecretChangeError) -> Self {
        match error {
            SecretChangeError::Secret(error) => error.into(),
            SecretChangeError::Store(error) => error.into(),
        }
    }
}
