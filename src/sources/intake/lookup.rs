//! Finds the schema that an event names.
//!
//! Each request looks once at the files of each schema that it names, and reads and compiles them
//! again only if they have changed. So an edit counts from the next request on.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::catalogue::{Catalogue, Clash};
use crate::event::TypeName;
use crate::schema::{CustomSchema, Fault, SchemaDirs, Stamp, Unresolved, Validator};

const MOST_CACHED: usize = 200;

/// Each message completes "`$schema` X …".
#[derive(Debug, Clone, thiserror::Error)]
pub enum Unusable {
    #[error(
        "is no released version in the source's schema folders; check its title and version, or \
         add the folder that has it"
    )]
    Unknown,
    #[error(transparent)]
    Unresolved(#[from] Unresolved),
    #[error(transparent)]
    Clash(#[from] Clash),
}

pub struct Usable {
    pub schema: Arc<CustomSchema>,
    pub type_name: TypeName,
    pub event_uri: String,
    pub validator: Validator,
    /// This request has seen to its copy in the store.
    pub is_copied: bool,
}

/// By `$schema`, as it was written.
#[derive(Default)]
pub struct SchemaCache(HashMap<String, Cached>);

struct Cached {
    stamp: Option<Stamp>,
    /// This request has compared it with its files.
    is_current: bool,
    found: Result<Usable, Unusable>,
}

/// The schemas of one request.
pub struct Lookup<'a> {
    cache: &'a mut SchemaCache,
    folders: SchemaDirs,
    catalogue: &'a Mutex<Catalogue>,
}

impl<'a> Lookup<'a> {
    pub fn new(
        cache: &'a mut SchemaCache,
        folders: SchemaDirs,
        catalogue: &'a Mutex<Catalogue>,
    ) -> Self {
        cache.0.retain(|_, cached| {
            cached.is_current = false;
            let usable = cached.found.as_mut();
            usable.map(|it| it.is_copied = false).is_ok()
        });
        Self {
            cache,
            folders,
            catalogue,
        }
    }

    pub fn find(&mut self, uri: &str) -> Result<&mut Usable, Unusable> {
        let cache = &mut self.cache.0;
        if cache.len() >= MOST_CACHED && !cache.contains_key(uri) {
            cache.clear();
        }
        let cached = cache.entry(uri.to_owned()).or_insert(Cached {
            stamp: None,
            is_current: false,
            found: Err(Unusable::Unknown),
        });
        if !std::mem::replace(&mut cached.is_current, true) {
            let stamp_of = |found: &Result<Usable, _>| {
                self.folders.stamp_of(&found.as_ref().ok()?.schema.title)
            };
            if cached.stamp.is_none() || cached.stamp != stamp_of(&cached.found) {
                cached.found = read(&self.folders, uri);
                // A file that has changed since is too new to get a stamp.
                cached.stamp = stamp_of(&cached.found);
            }
            if let Ok(usable) = &cached.found
                && let Err(clash) = self.catalogue.lock().check(&usable.schema)
            {
                cached.found = Err(clash.into());
            }
        }
        cached.found.as_mut().map_err(|it| it.clone())
    }
}

fn read(folders: &SchemaDirs, uri: &str) -> Result<Usable, Unusable> {
    let schema = match uri {
        CustomSchema::NOTE_URI => CustomSchema::note(),
        _ => CustomSchema::of(&folders.released(uri)?.ok_or(Unusable::Unknown)?),
    };
    Ok(schema.and_then(compile).map_err(Unresolved::from)?)
}

fn compile(schema: CustomSchema) -> Result<Usable, Fault> {
    let validator = Validator::compile(&schema.data_schema()?.shape);
    Ok(Usable {
        validator: validator.map_err(|problem| Fault::new(schema.uri(), problem))?,
        type_name: schema.type_name(),
        event_uri: schema.event_uri(),
        schema: Arc::new(schema),
        is_copied: false,
    })
}
