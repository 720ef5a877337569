//! `/event-sources`.

mod connection;
mod coverage;
mod polling;
mod settings;

use std::sync::Arc;

use axum::http::StatusCode;

use super::endpoints::endpoints;
use super::{ApiError, ApiResult, blocking};
use crate::service::Service;
use crate::sources::SourceError;
use crate::store::StoreError;

endpoints! {
    settings::list_sources,
    settings::create_source,
    settings::get_source,
    settings::update_source,
    settings::delete_source,
    settings::list_deleted_sources,
    settings::remove_kept_events,
    coverage::get_source_coverage,
    coverage::fill_source_gaps,
    polling::poll_source,
    polling::get_source_status,
    polling::list_poll_logs,
    polling::list_source_health,
    connection::test_source,
    connection::get_gh_login,
    connection::save_gh_login,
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
