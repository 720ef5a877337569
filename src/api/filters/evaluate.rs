//! An expression's value for one event, and that of each condition in it.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::filter::{Clause, ShownValue, ValueType};
use crate::service::Service;
use crate::service::preview::TrialEvent;

/// Needs either `eventId` or `context`.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EvaluationRequest {
    expression: String,
    /// A stored event's `id`.
    event_id: Option<String>,
    context: Option<EvaluationContext>,
}

#[derive(Deserialize, ToSchema)]
struct EvaluationContext {
    /// Any JSON. If its `eventSourceId` names a source, `me` is that source's login.
    event: Value,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    /// Whether the expression has a value, be it true or not.
    ok: bool,
    /// The value, as JSON in a string.
    #[schema(required)]
    value_json: Option<String>,
    #[schema(required)]
    value_type: Option<ValueType>,
    /// Why it does not parse, or fails on this event.
    #[schema(required)]
    error: Option<String>,
    /// Its conditions in the order written, also those that an earlier one made needless.
    clauses: Vec<Clause>,
}

impl Evaluation {
    fn new(value: Result<ShownValue, impl ToString>, clauses: Vec<Clause>) -> Self {
        let error = value.as_ref().err().map(ToString::to_string);
        let (value_json, value_type) = value.ok().map(|it| (it.json, it.value_type)).unzip();
        Self {
            ok: error.is_none(),
            value_json,
            value_type,
            error,
            clauses,
        }
    }
}

/// Evaluates an expression on one event, and shows why it does or does not match.
#[utoipa::path(post, path = "/api/v1/expressions/evaluate", tag = "filters", request_body = EvaluationRequest,
    responses(
        (status = 200, description = "Its value or its error", body = Evaluation),
        (status = 404, description = "There is no such event")))]
pub async fn evaluate_expression(
    State(service): State<Arc<Service>>,
    Json(request): Json<EvaluationRequest>,
) -> ApiResult<Json<Evaluation>> {
    let event = match (request.event_id, request.context) {
        (Some(id), None) => TrialEvent::Stored(id),
        (None, Some(context)) => TrialEvent::Given(context.event),
        (None, None) => {
            return Err(ApiError::bad_request(
                "eventId: give a stored event's id, or else an event as context: {\"event\": …}",
            ));
        }
        (Some(_), Some(_)) => {
            return Err(ApiError::bad_request(
                "context: give either this or eventId, not both",
            ));
        }
    };
    let explained = blocking(move || Ok(service.explain_filter(&request.expression, event)?));
    Ok(Json(match explained.await? {
        Ok(explanation) => Evaluation::new(explanation.value, explanation.clauses),
        Err(error) => Evaluation::new(Err(error), Vec::new()),
    }))
}
