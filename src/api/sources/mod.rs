//! `/event-sources`.

mod connection;
mod coverage;
mod polling;
mod settings;

use std::sync::Arc;

use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{ApiError, ApiResult, blocking};
use crate::service::Service;
use crate::sources::SourceError;
use crate::store::StoreError;

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(settings::list_sources, settings::create_source))
        .routes(routes!(
            settings::get_source,
            settings::update_source,
            settings::delete_source
        ))
        .routes(routes!(settings::list_deleted_sources))
        .routes(routes!(settings::remove_kept_events))
        .routes(routes!(coverage::get_source_coverage))
        .routes(routes!(coverage::fill_source_gaps))
        .routes(routes!(polling::poll_source))
        .routes(routes!(polling::get_source_status))
        .routes(routes!(polling::list_poll_logs))
        .routes(routes!(polling::list_source_health))
        .routes(routes!(connection::test_source))
        .routes(routes!(connection::get_gh_login, connection::save_gh_login))
}

/// Runs work that waits for another host, without letting it hold up a shutdown.
pub(super) async fn calling_out<T: Send + 'static>(
    service: Arc<Service>,
    work: impl FnOnce(&Service) -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    let shutdown = service.shutdown.clone();
    tokio::select! {
        result = blocking(move || work(&service)) => result,
        () = shutdown.requested() => Err(StoreError::Closed.into()),
    }
}

impl From<SourceError> for ApiError {
    fn from(error: SourceError) -> Self {
        match error {
            SourceError::Invalid(_) | SourceError::NotPolled(_) => Self::bad_request(error),
            SourceError::Edited(error) => error.into(),
            SourceError::NotFound(_) | SourceError::NoKeptEvents(_) => Self::not_found(error),
            SourceError::Conflict(_) => Self::conflict(error),
            SourceError::Store(error) => error.into(),
        }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Closed => Self::new(StatusCode::SERVICE_UNAVAILABLE, error),
            _ => Self::internal(error),
        }
    }
}
