//! The one shape of every error reply.

use std::any::Any;
use std::fmt::Display;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub type ApiResult<T> = Result<T, ApiError>;

/// Why a request failed.
#[derive(Debug, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{message}")]
pub struct ApiError {
    /// Names the field and the fix.
    pub message: String,
    /// The HTTP status.
    pub error_code: u16,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            error_code: status.as_u16(),
        }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    /// A fault that is not the caller's. It is also logged.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!("a request failed: {cause:#}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{cause:#}"))
    }

    /// The panic's own text goes to the log only.
    fn after_panic() -> Self {
        Self::internal("Axiom hit a bug. Please report it, with the output of `axiom doctor`")
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status =
            StatusCode::from_u16(self.error_code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, axum::Json(self)).into_response()
    }
}

impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        Self::internal(error)
    }
}

impl From<std::io::Error> for ApiError {
    fn from(error: std::io::Error) -> Self {
        Self::internal(error)
    }
}

/// Runs work that blocks, such as the store or an outgoing call, off tokio's workers.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) if error.is_panic() => Err(ApiError::after_panic()),
        Err(_) => Err(ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "Axiom is stopping; start it again",
        )),
    }
}

pub(super) fn reply_to_panic(_panic: Box<dyn Any + Send>) -> Response {
    ApiError::after_panic().into_response()
}
