//! Packs: sources and subscriptions as a file to share.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, Json, blocking};
use crate::base::clock;
use crate::event::Timestamp;
use crate::routing::tables as db;
use crate::routing::{self, Subscription, SubscriptionDraft};
use crate::schema::Registry;
use crate::service::Service;
use crate::sources::{NewSource, Sources};
use crate::store::Transaction;

/// It needs `eventSources`, `subscriptions` or both.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pack {
    metadata: Option<PackMetadata>,
    event_sources: Option<Vec<NewSource>>,
    subscriptions: Option<Vec<SubscriptionDraft>>,
}

/// For people. An import ignores it.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackMetadata {
    name: Option<String>,
    description: Option<String>,
    axiom_version: Option<String>,
    exported_on: Option<Timestamp>,
}

#[derive(Deserialize, ToSchema)]
pub struct PackLabel {
    name: Option<String>,
    description: Option<String>,
}

/// Export every source and subscription. No secret's value is in it.
#[utoipa::path(post, path = "/api/v1/system/packs/export", tag = "system", request_body = PackLabel,
    responses((status = 200, description = "The pack", body = Pack)))]
pub async fn export_pack(
    State(service): State<Arc<Service>>,
    Json(label): Json<PackLabel>,
) -> ApiResult<Json<Pack>> {
    blocking(move || {
        let sources = service.sources.list()?.into_iter().map(NewSource::from);
        let subscriptions = db::subscriptions(&service.store.read()?)?;
        Ok(Json(Pack {
            metadata: Some(PackMetadata {
                name: label.name,
                description: label.description,
                axiom_version: Some(env!("CARGO_PKG_VERSION").to_owned()),
                exported_on: Some(clock::now()),
            }),
            event_sources: Some(sources.collect()),
            subscriptions: Some(subscriptions.iter().map(Subscription::draft).collect()),
        }))
    })
    .await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackImport {
    /// How many were created.
    event_sources: usize,
    /// How many were created.
    subscriptions: usize,
    /// The secrets that were named, and must be chosen again.
    warnings: Vec<String>,
}

/// Import a pack, all or nothing. Everything arrives disabled and names no secret.
#[utoipa::path(post, path = "/api/v1/system/packs/import", tag = "system", request_body = Pack, responses(
    (status = 200, description = "What was created", body = PackImport),
    (status = 409, description = "A source's id or a subscription's name is taken"),
))]
pub async fn import_pack(
    State(service): State<Arc<Service>>,
    Json(pack): Json<Pack>,
) -> ApiResult<Json<PackImport>> {
    if pack.event_sources.is_none() && pack.subscriptions.is_none() {
        return Err(ApiError::bad_request(
            "eventSources, subscriptions: it has neither, so it is no pack; send what an export wrote",
        ));
    }
    let sources = pack.event_sources.unwrap_or_default();
    let subscriptions = pack.subscriptions.unwrap_or_default();
    blocking(move || {
        let mut report = PackImport {
            event_sources: sources.len(),
            subscriptions: subscriptions.len(),
            warnings: Vec::new(),
        };
        service.store.write(|transaction| {
            add_sources(transaction, sources, &mut report.warnings)?;
            add_subscriptions(
                transaction,
                &service.registry,
                subscriptions,
                &mut report.warnings,
            )
        })?;
        service.sources.wake();
        service.routing.wake();
        Ok(Json(report))
    })
    .await
}

fn add_sources(
    transaction: &mut Transaction,
    sources: Vec<NewSource>,
    warnings: &mut Vec<String>,
) -> ApiResult<()> {
    for (index, mut source) in sources.into_iter().enumerate() {
        source.enabled = false;
        if let Some(secret) = source.secret_name.take() {
            warnings.push(lost_secret("source", &source.name, &secret));
        }
        Sources::create_in(transaction, source, false)
            .map_err(|error| within("eventSources", index, error.into()))?;
    }
    Ok(())
}

fn add_subscriptions(
    transaction: &mut Transaction,
    registry: &Registry,
    drafts: Vec<SubscriptionDraft>,
    warnings: &mut Vec<String>,
) -> ApiResult<()> {
    let existing = db::subscriptions(transaction)?;
    let taken: HashSet<_> = existing.into_iter().map(|it| it.name).collect();
    for (index, draft) in drafts.into_iter().enumerate() {
        let (name, here) = (draft.name.trim(), |error| {
            within("subscriptions", index, error)
        });
        if taken.contains(name) {
            return Err(here(ApiError::conflict(format!(
                "name: there is already a subscription {name:?}; rename one of them"
            ))));
        }
        let secrets = draft.routing.iter().flat_map(|it| it.kind.secret_names());
        warnings.extend(secrets.map(|secret| lost_secret("subscription", name, &secret)));
        let checked = draft
            .without_secrets()
            .check(registry)
            .map_err(|it| here(it.into()))?;
        routing::create_in(transaction, checked)?;
    }
    Ok(())
}

fn lost_secret(kind: &str, name: &str, secret: &str) -> String {
    format!("The {kind} {name:?} used the secret {secret}; give it one of yours.")
}

/// Puts the item's place in the pack before the field that a refusal names.
fn within(list: &str, index: usize, mut error: ApiError) -> ApiError {
    if error.error_code < 500 {
        error.message = format!("{list}[{index}].{}", error.message);
    }
    error
}
