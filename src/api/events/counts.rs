//! Counts of events: over time, and by source, scope and type.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::filters::IndexedFilters;
use crate::api::{ApiResult, Json, Query, blocking};
use crate::event::{SourceId, Timestamp, TypeName};
use crate::service::Service;
use crate::store::{Bucket, Selection};

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct HistogramChoice {
    #[serde(default)]
    #[param(inline)]
    bucket: BucketSize,
    event_source_id: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum BucketSize {
    #[default]
    Hour,
    Day,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct HistogramBucket {
    bucket_start: Timestamp,
    count: u64,
}

/// Counts events by the UTC hour or day of their `timestamp`, oldest first. Empty buckets are left out.
#[utoipa::path(get, path = "/api/v1/stream/events/histogram", tag = "events", params(HistogramChoice, IndexedFilters),
    responses((status = 200, description = "The buckets", body = Vec<HistogramBucket>)))]
pub async fn get_event_histogram(
    State(service): State<Arc<Service>>,
    Query(choice): Query<HistogramChoice>,
    Query(filters): Query<IndexedFilters>,
) -> ApiResult<Json<Vec<HistogramBucket>>> {
    let mut selection = Selection::from(filters);
    selection.source_id = choice.event_source_id.or(selection.source_id);
    let bucket = match choice.bucket {
        BucketSize::Hour => Bucket::Hour,
        BucketSize::Day => Bucket::Day,
    };
    let counts = blocking(move || Ok(service.store.read()?.histogram(&selection, bucket)?)).await?;
    let buckets = counts
        .into_iter()
        .map(|(bucket_start, count)| HistogramBucket {
            bucket_start,
            count,
        });
    Ok(Json(buckets.collect()))
}

/// The events of one source, scope, type and validity.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventFacet {
    event_source_id: SourceId,
    scope: String,
    #[serde(rename = "type")]
    event_type: TypeName,
    invalid: bool,
    count: u64,
}

/// Lists what there is to filter by.
#[utoipa::path(get, path = "/internal/events/facets",
    responses((status = 200, description = "Every mix that has events", body = Vec<EventFacet>)))]
pub async fn list_event_facets(
    State(service): State<Arc<Service>>,
) -> ApiResult<Json<Vec<EventFacet>>> {
    blocking(move || {
        let snapshot = service.store.read()?;
        let facets = snapshot
            .partition_counts()?
            .map(|(partition, count)| EventFacet {
                event_source_id: partition.source_id.clone(),
                scope: partition.scope.clone(),
                event_type: partition.event_type.clone(),
                invalid: !partition.is_valid,
                count,
            });
        Ok(Json(facets.collect()))
    })
    .await
}
