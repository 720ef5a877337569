//! The names under which an event may rightly show a thing that a changelog names by its id.
//!
//! An event has the name that the account saw at the poll, and Jira keeps no record of that.

use std::collections::HashMap;

use super::expected::field_of;
use super::raw::Issue;
use crate::event::SourceId;
use crate::ingest;
use crate::sources::jira::failure::Result;
use crate::sources::jira::poll::cursors::KnownNames;
use crate::sources::jira::spelling::{Catalog, Thing};
use crate::sources::jira::wire::Item;
use crate::store::Store;

#[derive(Default)]
pub struct Aliases(HashMap<Thing, Vec<String>>);

impl Aliases {
    /// Whether what the item set may be shown under that name.
    pub fn allow(&self, item: &Item, name: &str) -> bool {
        let thing = catalog_of(item).zip(item.to.get());
        let known = thing.and_then(|(catalog, id)| self.0.get(&catalog.thing(id)));
        item.to_string.get() == Some(name)
            || known.is_some_and(|all| all.iter().any(|it| it == name))
    }
}

/// Those in the issue's changelog, and those that polls have seen.
pub fn of(issue: &Issue, store: &Store, source_id: &SourceId) -> Result<Aliases> {
    let mut aliases = HashMap::<Thing, Vec<String>>::new();
    for item in issue.entries().iter().flat_map(|it| &it.items) {
        for (id, name) in [(&item.from, &item.from_string), (&item.to, &item.to_string)] {
            if let Some((catalog, id)) = catalog_of(item).zip(id.get()) {
                let names = aliases.entry(catalog.thing(id)).or_default();
                names.extend(name.get().map(str::to_owned));
            }
        }
    }
    for (thing, names) in &mut aliases {
        let seen: Option<KnownNames> = ingest::recall(store, source_id, &KnownNames::key(thing))?;
        names.extend(seen.into_iter().flat_map(|it| it.names));
    }
    Ok(Aliases(aliases))
}

fn catalog_of(item: &Item) -> Option<Catalog> {
    Some(match field_of(item).as_str() {
        "status" => Catalog::Status,
        "priority" => Catalog::Priority,
        "resolution" => Catalog::Resolution,
        "issuetype" => Catalog::IssueType,
        "fixversions" => Catalog::Version,
        "components" => Catalog::Component,
        _ => return None,
    })
}
