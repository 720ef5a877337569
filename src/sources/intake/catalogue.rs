//! The custom types that the registry has: the versions that events have used, and after those the
//! versions that the folders offer.
//!
//! A used version is copied into the store, once for each source, and lasts as long as that
//! source's events. All sources share the types' names, so no copy may disagree with another.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::event::{SourceId, TypeName};
use crate::schema::{CustomSchema, Registry};
use crate::sources::Sources;
use crate::store::{Documents, StoreError, Table, Transaction};

/// By the source's id and the schema's URI: `ci/deploy/finished/1.0.0`.
const COPIES: Documents<Arc<CustomSchema>> = Documents::new(Table::named("schema_copies"));

/// Each message completes "`$schema` X …".
#[derive(Debug, Clone, thiserror::Error)]
pub enum Clash {
    #[error(
        "differs from the {uri} that events of the source {source_id:?} have used. A released \
         version must not change; undo the edit, and release it as a new version"
    )]
    Changed { uri: String, source_id: SourceId },
    #[error("would be of the type {name}, which is that of {title}; give it another title")]
    NameTaken { name: TypeName, title: String },
}

#[derive(Default)]
pub struct Catalogue {
    copies: Vec<(SourceId, Arc<CustomSchema>)>,
    offered: Vec<Arc<CustomSchema>>,
}

impl Catalogue {
    pub fn check(&self, schema: &CustomSchema) -> Result<(), Clash> {
        let name = schema.type_name();
        for (source_id, copy) in &self.copies {
            if copy.title != schema.title {
                if copy.type_name() == name {
                    let title = copy.title.clone();
                    return Err(Clash::NameTaken { name, title });
                }
            } else if copy.version == schema.version && !copy.says_the_same_as(schema) {
                let (uri, source_id) = (copy.uri(), source_id.clone());
                return Err(Clash::Changed { uri, source_id });
            }
        }
        Ok(())
    }

    pub fn offer(&mut self, offered: Vec<Arc<CustomSchema>>, registry: &Registry) {
        self.offered = offered;
        self.publish(registry);
    }

    fn publish(&self, registry: &Registry) {
        let mut titles = BTreeMap::new();
        let all = self.copies.iter().map(|it| &it.1).chain(&self.offered);
        let owns_its_name = |it: &&Arc<CustomSchema>| {
            *titles.entry(it.type_name()).or_insert(it.title.clone()) == it.title
        };
        registry.set_custom_types(all.filter(owns_its_name).cloned());
    }
}

impl Sources {
    /// Gives the registry the versions that the store has copies of. It reads no folder.
    pub fn load_custom_types(&self) -> Result<(), StoreError> {
        self.load_copies(&mut self.0.intake.catalogue.lock())
    }

    /// Sees to it that the store has a durable copy, unless the schema clashes with one.
    pub(super) fn keep_copy(
        &self,
        id: &SourceId,
        schema: &Arc<CustomSchema>,
    ) -> Result<Result<(), Clash>, StoreError> {
        let mut catalogue = self.0.intake.catalogue.lock();
        if let Err(clash) = catalogue.check(schema) {
            return Ok(Err(clash));
        }
        let own = (catalogue.copies.iter()).filter(|it| it.0 == *id && it.1.title == schema.title);
        let own = Vec::from_iter(own.map(|it| &it.1));
        // The topic is the whole lineage's, and follows its descriptor.
        let outdated = own.iter().filter(|it| it.topic != schema.topic);
        let mut changed = Vec::from_iter(outdated.map(|&copy| {
            let mut copy = Arc::clone(copy);
            Arc::make_mut(&mut copy).topic.clone_from(&schema.topic);
            copy
        }));
        if own.iter().all(|it| it.version != schema.version) {
            changed.push(Arc::clone(schema));
        }
        if !changed.is_empty() {
            self.0.store.write(|transaction| {
                let mut copies = changed.iter();
                copies.try_for_each(|it| COPIES.put(transaction, &format!("{id}{}", it.uri()), it))
            })?;
            let offered = catalogue.offered.iter_mut();
            for other in offered.filter(|it| it.title == schema.title && it.topic != schema.topic) {
                Arc::make_mut(other).topic.clone_from(&schema.topic);
            }
            self.load_copies(&mut catalogue)?;
        }
        Ok(Ok(()))
    }

    fn load_copies(&self, catalogue: &mut Catalogue) -> Result<(), StoreError> {
        let rows = COPIES.list(&self.0.store.read()?, "")?.into_iter();
        let source_in = |key: &str| key.split('/').next().unwrap_or_default().to_owned();
        catalogue.copies = rows.map(|(key, it)| (source_in(&key).into(), it)).collect();
        catalogue.publish(&self.0.registry);
        Ok(())
    }
}

/// Call [`Sources::load_custom_types`] after it commits.
pub fn forget_schemas(transaction: &mut Transaction, id: &SourceId) -> Result<(), StoreError> {
    COPIES.remove_prefix(transaction, &format!("{id}/"))
}
