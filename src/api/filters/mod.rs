//! Trying a filter: on its own, on one event, on the stored events, and on events as they arrive.

mod check;
mod evaluate;
mod live;
mod preview;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::ApiResult;
use super::endpoints::endpoints;
use super::sources::calling_out;
use crate::service::Service;

endpoints! {
    check::check_expression,
    evaluate::evaluate_expression,
    preview::preview_subscription,
    live::follow_events,
}

/// Runs long blocking work. Its token is cancelled once nobody waits for the answer: the
/// client has left, or Axiom is stopping.
pub(super) async fn blocking_while_wanted<T: Send + 'static>(
    service: &Arc<Service>,
    work: impl FnOnce(&Service, &CancellationToken) -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    let unwanted = CancellationToken::new();
    let _cancel_on_leaving = unwanted.clone().drop_guard();
    calling_out(Arc::clone(service), move |service| work(service, &unwanted)).await
}
