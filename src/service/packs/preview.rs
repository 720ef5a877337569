//! What an import would do. It is the import itself, in a transaction that is never committed.

use serde::Serialize;
use utoipa::ToSchema;

use super::import::{add_source, add_subscription, subscription_names};
use super::{Pack, PackError, had_email_removed, lacks_email};
use crate::service::Service;
use crate::store::Transaction;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackPreview {
    /// The `Pack` as it was read, with any faulty member. Leave out or rename what clashes, and
    /// import that.
    #[schema(value_type = HashMap<String, serde_json::Value>)]
    pack: Pack,
    /// One for each in the pack.
    event_sources: Vec<PackItem>,
    /// One for each in the pack.
    subscriptions: Vec<PackItem>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackItem {
    /// The source's id, or the subscription's name, is taken.
    clashes: bool,
    /// If it clashes, an id or a name that is not.
    #[schema(required)]
    free_name: Option<String>,
    /// Why it cannot be imported under any name.
    #[schema(required)]
    problem: Option<String>,
    lacks_email: bool,
    /// The positions of the routes whose user name and password were taken out.
    routes_lacking_login: Vec<usize>,
}

pub fn preview(service: &Service, pack: Pack) -> Result<PackPreview, PackError> {
    let (sources, drafts) = pack.clone().into_lists()?;
    service.store.rehearse(|transaction| {
        let mut preview = PackPreview {
            pack,
            event_sources: Vec::new(),
            subscriptions: Vec::new(),
        };
        for source in &sources {
            let free_id = |number| format!("{:.58}-{number}", source.id.as_str());
            let is_in_pack = |id: &String| sources.iter().any(|it| it.id.as_str() == id);
            let others = (2..).map(free_id).filter(|it| !is_in_pack(it));
            let mut item = try_names(transaction, others, |transaction, id| {
                let mut source = source.clone();
                source.id = id.map_or(source.id, Into::into);
                add_source(transaction, source).map(drop)
            })?;
            item.lacks_email = lacks_email(source);
            preview.event_sources.push(item);
        }
        let taken = subscription_names(transaction)?;
        for draft in &drafts {
            let free_name = |number| format!("{:.245} ({number})", draft.name.trim());
            let is_in_pack = |name: &String| drafts.iter().any(|it| it.name.trim() == name);
            let others = (2..).map(free_name).filter(|it| !is_in_pack(it));
            let mut item = try_names(transaction, others, |transaction, name| {
                let mut draft = draft.clone();
                draft.name = name.unwrap_or(draft.name);
                add_subscription(service, transaction, draft, &taken).map(drop)
            })?;
            item.lacks_email = had_email_removed(draft);
            item.routes_lacking_login = (0..draft.routing.len())
                .filter(|&index| draft.routing[index].kind.lacks_password())
                .collect();
            preview.subscriptions.push(item);
        }
        Ok(preview)
    })
}

/// Adds an item under its own name, `None`, or else under the first of `others` that is free.
fn try_names(
    transaction: &mut Transaction,
    mut others: impl Iterator<Item = String>,
    add: impl Fn(&mut Transaction, Option<String>) -> Result<(), PackError>,
) -> Result<PackItem, PackError> {
    let mut name = None;
    let problem = loop {
        match add(transaction, name.clone()) {
            Ok(()) => break None,
            Err(PackError::Invalid(field)) => break Some(field.to_string()),
            Err(PackError::Clash(_)) => name = others.next(),
            Err(error) => return Err(error),
        }
    };
    Ok(PackItem {
        clashes: name.is_some(),
        free_name: name,
        problem,
        lacks_email: false,
        routes_lacking_login: Vec::new(),
    })
}
