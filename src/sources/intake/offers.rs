//! The types that each intake source could take, so that they are known before their first event.
//!
//! Nothing watches the folders. Whoever asks about types has them looked at, and they are read
//! again only if a file has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::{IntakeError, configuration};
use crate::event::{SourceId, TypeName};
use crate::schema::{CustomSchema, SchemaDirs, Stamp};
use crate::sources::Sources;
use crate::store::StoreError;

const MOST_PROBLEMS: usize = 20;

pub type Offers = BTreeMap<SourceId, Offer>;

pub struct Offer {
    stamp: Option<Stamp>,
    schemas: Vec<Arc<CustomSchema>>,
    pub problems: Vec<String>,
}

/// What an intake source's folders hold.
#[derive(Default, Serialize, ToSchema)]
pub struct Offered {
    pub types: Vec<OfferedType>,
    /// The schemas under which events would be refused, and why. Twenty at most.
    pub problems: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct OfferedType {
    #[serde(rename = "type")]
    pub name: TypeName,
    /// What an event of its latest version writes as `$schema`.
    pub uri: String,
}

impl Offer {
    pub fn read(folders: &SchemaDirs, stamp: Option<Stamp>) -> Self {
        let (published, mut faults) = folders.all();
        let of_events = published.iter().filter(|it| !it.is_fragment());
        let all = [CustomSchema::note()].into_iter();
        let all = all.chain(of_events.map(CustomSchema::of));
        let usable = all.filter_map(|it| it.map_err(|fault| faults.push(fault)).ok());
        let schemas = usable.map(Arc::new).collect();
        let problems = faults.iter().take(MOST_PROBLEMS).map(ToString::to_string);
        Self {
            stamp,
            schemas,
            problems: problems.collect(),
        }
    }

    /// The latest version of each.
    pub fn types(&self) -> BTreeMap<TypeName, &CustomSchema> {
        let mut schemas = Vec::from_iter(self.schemas.iter().map(|it| &**it));
        schemas.sort_by_key(|&it| &it.version);
        schemas.into_iter().map(|it| (it.type_name(), it)).collect()
    }
}

impl Sources {
    /// Gives the registry the types that the intake sources' folders hold now.
    pub fn refresh_custom_types(&self) -> Result<(), StoreError> {
        let intake = &self.0.intake;
        let mut offers = intake.offers.lock();
        let mut sources = self.list()?;
        sources.retain(|it| !it.source_type.is_polled());
        let count_before = offers.len();
        offers.retain(|id, _| sources.iter().any(|it| it.id == *id));
        let mut has_changed = offers.len() < count_before;
        for source in sources {
            let folders = configuration::schema_dirs(&source.configuration);
            let stamp = folders.stamp();
            if stamp.is_none() || offers.get(&source.id).is_none_or(|it| it.stamp != stamp) {
                offers.insert(source.id, Offer::read(&folders, stamp));
                has_changed = true;
            }
            intake.note_use();
        }
        if has_changed {
            let all = offers.values().flat_map(|it| it.schemas.iter().cloned());
            (intake.catalogue.lock()).offer(all.collect(), &self.0.registry);
        }
        Ok(())
    }

    /// As of the last refresh.
    pub(in crate::sources) fn offered_types(&self, id: &SourceId) -> Vec<TypeName> {
        let offers = self.0.intake.offers.lock();
        Vec::from_iter(
            offers
                .get(id)
                .into_iter()
                .flat_map(|it| it.types().into_keys()),
        )
    }

    pub fn offered_by(&self, id: &SourceId) -> Result<Offered, IntakeError> {
        self.intake_source(id)?;
        self.refresh_custom_types()?;
        let offers = self.0.intake.offers.lock();
        let Some(offer) = offers.get(id) else {
            return Ok(Offered::default());
        };
        let catalogue = self.0.intake.catalogue.lock();
        let clashes = offer.schemas.iter().filter_map(|schema| {
            let clash = catalogue.check(schema).err()?;
            Some(format!("{} {clash}", schema.uri()))
        });
        let problems = clashes.chain(offer.problems.iter().cloned());
        let types = offer.types().into_iter().map(|(name, latest)| OfferedType {
            name,
            uri: latest.uri(),
        });
        Ok(Offered {
            types: types.collect(),
            problems: problems.take(MOST_PROBLEMS).collect(),
        })
    }
}
