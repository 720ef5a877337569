//! Trying a filter: on its own, on one event, on the stored events, and on events as they arrive.

mod check;
mod evaluate;
mod live;
mod preview;
mod read_ahead;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::sources::calling_out;
use super::{ApiError, ApiResult};
use crate::filter::Filter;
use crate::service::Service;

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(check::check_expression))
        .routes(routes!(evaluate::evaluate_expression))
        .routes(routes!(preview::preview_subscription))
        .routes(routes!(live::follow_events))
}

/// The filter, or a 400 that names `field`. Compiling its patterns may block.
pub(super) fn parse_field(field: &str, source: Option<&str>) -> ApiResult<Filter> {
    Filter::parse(source.unwrap_or_default())
        .map_err(|error| ApiError::bad_request(format!("{field}: {error}")))
}

/// Runs long blocking work. Its token is cancelled once nobody waits for the answer: the
/// client has left, or Axiom is stopping.
async fn blocking_while_wanted<T: Send + 'static>(
    service: &Arc<Service>,
    work: impl FnOnce(&Service, &CancellationToken) -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    let unwanted = CancellationToken::new();
    let _cancel_on_leaving = unwanted.clone().drop_guard();
    calling_out(Arc::clone(service), move |service| work(service, &unwanted)).await
}
