//! The schema of a stored event of a custom type: Axiom's envelope around the user's own schema.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};
use semver::Version;
use serde_json::Value;

use crate::app::Claim;
use crate::base::DataDir;
use crate::cli::client::{Client, segment};
use crate::event::TypeName;
use crate::schema::{CustomSchema, EventFiles, SchemaDirs, Shape};

pub struct StoredCustomSchemas {
    folders: SchemaDirs,
    data_dir: Option<DataDir>,
    /// Made when first needed, since most input needs none.
    client: OnceCell<Option<Client>>,
}

/// The type and version that a stored custom event's `$schema` names.
pub fn named_by(uri: &str) -> Option<(TypeName, Version)> {
    let (name, version) = uri.strip_prefix("/axiom/")?.split_once('/')?;
    let name = TypeName::from(name.to_owned());
    name.is_custom().then_some((name, version.parse().ok()?))
}

impl StoredCustomSchemas {
    pub fn new(folders: SchemaDirs, data_dir: Option<DataDir>) -> Self {
        Self {
            folders,
            data_dir,
            client: OnceCell::new(),
        }
    }

    /// `data_uri` is the `$schema` in `payload.data`. The folders come before the store's copy.
    pub fn shape(&self, name: &TypeName, version: Version, data_uri: &str) -> Result<Shape> {
        let schema = match self.in_folders(data_uri, &version)? {
            Some(schema) => schema,
            None => self.in_store(name, version.clone()).with_context(|| {
                format!("needs {data_uri:?}, which is not in --schema-dir or in the data folder; give the repository that has it")
            })?,
        };
        ensure!(
            schema.type_name() == *name && schema.version == version,
            "does not go with {data_uri:?}, which payload.data names"
        );
        Ok(schema.event_schema(&EventFiles::embedded())?.shape)
    }

    fn in_folders(&self, data_uri: &str, version: &Version) -> Result<Option<CustomSchema>> {
        if data_uri == CustomSchema::NOTE_URI {
            return Ok(Some(CustomSchema::note()?));
        }
        // What was the latest then may not be now.
        let uri = match data_uri.rsplit_once('/') {
            Some((title, name)) if name.starts_with("latest") => format!("{title}/{version}"),
            _ => data_uri.to_owned(),
        };
        let published = self.folders.released(&uri)?;
        Ok(published.as_ref().map(CustomSchema::of).transpose()?)
    }

    fn in_store(&self, name: &TypeName, version: Version) -> Option<CustomSchema> {
        let connect = || {
            let data_dir = (self.data_dir.as_ref()).filter(|it| it.store_path().exists())?;
            // The folder's holder may be the command whose output is being read.
            Client::through(Claim::without_waiting(data_dir)?).ok()
        };
        let client = self.client.get_or_init(connect).as_ref()?;
        let (kind, number) = (segment(name), segment(&version.to_string()));
        let path = format!("/api/v1/schemas/events/{kind}/versions/{number}");
        CustomSchema::within(&client.get::<Value>(&path).ok()?, name, version).ok()
    }
}
