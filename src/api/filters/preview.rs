//! What a subscription would match among the stored events.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;

use axum::extract::State;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::{blocking_while_wanted, parse_field, read_ahead};
use crate::api::events::{NewestFirst, Rank};
use crate::api::{ApiError, ApiResult, Json, Paging};
use crate::event::{Event, SourceId, TypeName};
use crate::filter::{EvalError, Filter, Scan};
use crate::routing::refuse_misspelt;
use crate::service::Service;
use crate::store::{EventHead, Order, Selection, Seq, Snapshot, StoreError};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PreviewRequest {
    /// Blank matches everything.
    filter_expression: Option<String>,
    /// An event of another type does not match. None means all.
    event_types: Option<Vec<TypeName>>,
    /// Counted from 1.
    #[schema(minimum = 1)]
    page: Option<usize>,
    /// Results on a page: 20 unless given. More than 500 means 500.
    #[schema(minimum = 1)]
    limit: Option<usize>,
    /// Leaves the events that do not match out of `results`.
    matched_only: Option<bool>,
    /// Ignored, so that a whole subscription can be sent.
    #[serde(flatten)]
    #[schema(ignore)]
    other_members: BTreeMap<String, IgnoredAny>,
}

impl PreviewRequest {
    /// Without one of these, more events match.
    fn members_left_out(&self) -> Vec<&'static str> {
        let filter = (self.filter_expression.is_none()).then_some("filterExpression");
        let types = self.event_types.is_none().then_some("eventTypes");
        filter.into_iter().chain(types).collect()
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// Newest first.
    results: Vec<PreviewResult>,
    /// All stored events.
    total_count: u64,
    total_matched: u64,
    page: usize,
    limit: usize,
    /// The events that the filter fails on.
    error_count: u64,
    /// Its error on the newest of those.
    #[schema(required)]
    first_error: Option<String>,
    /// What can never match.
    warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct PreviewResult {
    #[schema(value_type = Event)]
    event: Box<RawValue>,
    matched: bool,
}

/// Tries a subscription's types and filter on every stored event. Nothing is saved or routed.
#[utoipa::path(post, path = "/api/v1/subscriptions/preview", tag = "filters", request_body = PreviewRequest,
    responses((status = 200, description = "The counts, and a page of events", body = Preview)))]
pub async fn preview_subscription(
    State(service): State<Arc<Service>>,
    Json(request): Json<PreviewRequest>,
) -> ApiResult<Json<Preview>> {
    blocking_while_wanted(&service, |service, unwanted| {
        preview(service, request, unwanted).map(Json)
    })
    .await
}

fn preview(
    service: &Service,
    request: PreviewRequest,
    unwanted: &CancellationToken,
) -> ApiResult<Preview> {
    let others = request.other_members.keys();
    refuse_misspelt("a preview", others, &request.members_left_out())?;
    let paging = Paging::new(request.page, request.limit)?;
    let filter = parse_field("filterExpression", request.filter_expression.as_deref())?;
    let event_types = request.event_types.unwrap_or_default();
    service.registry.check_names("eventTypes", &event_types)?;
    let warnings = filter.warnings(&service.registry, &event_types);
    let snapshot = service.store.read()?;
    let trial = Trial {
        filter,
        of_the_types: Selection {
            types: Some(event_types).filter(|it| !it.is_empty()),
            ..Selection::default()
        },
        logins: snapshot.source_logins()?,
        snapshot,
        paging,
    };
    let everything = Selection::default();
    let matched_only = request.matched_only.unwrap_or(false);
    let mut tally = Tally::default();
    let page = if trial.filter.is_blank() {
        tally.matched = trial.snapshot.count(&trial.of_the_types)?;
        trial.page_of(if matched_only {
            &trial.of_the_types
        } else {
            &everything
        })?
    } else if matched_only {
        let mut newest =
            NewestFirst::new(paging.offset()..paging.offset().saturating_add(paging.limit));
        tally = trial.scan(unwanted, |rank| newest.offer(rank))?;
        newest.into_page()
    } else {
        tally = trial.scan(unwanted, |_| {})?;
        trial.page_of(&everything)?
    };
    Ok(Preview {
        results: trial.results(page)?,
        total_count: trial.snapshot.count(&everything)?,
        total_matched: tally.matched,
        page: paging.page,
        limit: paging.limit,
        error_count: tally.failed,
        first_error: tally.newest_error.map(|(_, error)| error.to_string()),
        warnings: warnings.iter().map(ToString::to_string).collect(),
    })
}

struct Trial {
    snapshot: Snapshot,
    filter: Filter,
    of_the_types: Selection,
    logins: HashMap<SourceId, Option<String>>,
    paging: Paging,
}

impl Trial {
    /// Reads the events in the order that they lie on disk, several times faster than by time.
    fn scan(
        &self,
        unwanted: &CancellationToken,
        mut on_match: impl FnMut(Rank) + Send,
    ) -> ApiResult<Tally> {
        let mut scan = Scan::new(self.filter.clone());
        let (mut tally, mut refusal) = (Tally::default(), None);
        read_ahead::scan(
            &self.snapshot,
            &self.of_the_types,
            |head| (Rank::of(head), self.me(head)),
            |(rank, me), json| {
                match scan.matches(json, me) {
                    Ok(Ok(false)) => {}
                    Ok(Ok(true)) => {
                        tally.matched += 1;
                        on_match(rank);
                    }
                    Ok(Err(error)) => tally.add_failure(rank, error),
                    Err(too_costly) => refusal = Some(too_costly),
                }
                if refusal.is_some() || unwanted.is_cancelled() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        refusal.map_or(Ok(tally), |cause| {
            Err(ApiError::bad_request(format!("filterExpression: {cause}")))
        })
    }

    fn page_of(&self, selection: &Selection) -> Result<Vec<Seq>, StoreError> {
        let newest_first = self.snapshot.select(selection, Order::NewestFirst)?;
        (newest_first
            .skip(self.paging.offset())
            .take(self.paging.limit))
        .collect()
    }

    fn results(&self, seqs: Vec<Seq>) -> Result<Vec<PreviewResult>, StoreError> {
        let mut results = Vec::new();
        for seq in seqs {
            if let Some(event) = self.snapshot.event_at(seq)? {
                let matched = self.of_the_types.takes_head(&event.head)
                    && self.filter.matches(&event.json, self.me(&event.head)) == Ok(true);
                let event = event.into_raw()?;
                results.push(PreviewResult { event, matched });
            }
        }
        Ok(results)
    }

    fn me(&self, head: &EventHead) -> Option<&str> {
        self.logins.get(&head.partition.source_id)?.as_deref()
    }
}

#[derive(Default)]
struct Tally {
    matched: u64,
    failed: u64,
    newest_error: Option<(Rank, EvalError)>,
}

impl Tally {
    fn add_failure(&mut self, rank: Rank, error: EvalError) {
        self.failed += 1;
        if self.newest_error.as_ref().is_none_or(|it| it.0 < rank) {
            self.newest_error = Some((rank, error));
        }
    }
}
