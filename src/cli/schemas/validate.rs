//! `axiom schemas validate`: each event against the schema that it names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::stored_custom::{self, StoredCustomSchemas};
use super::{count, plain, say};
use crate::app::desktop;
use crate::base::DataDir;
use crate::cli::event_file::{self, SyntaxError};
use crate::schema::{
    CustomSchema, PIECE_BYTES, Repository, SchemaDirs, Shape, Validator, validate_piecewise,
};

/// Keeps memory flat even if every line names another schema.
const MAX_REMEMBERED_SCHEMAS: usize = 1000;
const MAX_URI_BYTES: usize = 1000;

/// Whether every event is valid.
pub fn run(file: &Path, schema_dirs: &[PathBuf], data_dir: Option<DataDir>) -> Result<bool> {
    let mut schemas = Schemas {
        repositories: vec![Repository::embedded()],
        stored_custom: StoredCustomSchemas::new(SchemaDirs::open(schema_dirs), data_dir),
        validators: HashMap::new(),
    };
    for dir in schema_dirs {
        let repository = Repository::open(dir)?.referring_to(schema_dirs)?;
        schemas.repositories.push(repository);
    }
    let (name, source) = event_file::open(file)?;

    let (mut total, mut invalid) = (0, 0);
    event_file::read(source, &mut |position, event| {
        let errors = (event.and_then(|json| schemas.validate(json)))
            .unwrap_or_else(|error| vec![error.to_string()]);
        total += 1;
        invalid += u64::from(!errors.is_empty());
        errors
            .iter()
            .try_for_each(|error| say(format_args!("{name}: {position}: {error}")))
    })
    .with_context(|| format!("stopped while reading {name}"))?;

    if total == 0 {
        desktop::tell(plain(&format!("warning: {name} holds no events")));
    }
    match invalid {
        0 => say(format_args!("{} valid.", count(total, "event")))?,
        _ => say(format_args!(
            "{invalid} of {} invalid.",
            count(total, "event")
        ))?,
    }
    Ok(invalid == 0)
}

struct Schemas {
    repositories: Vec<Repository>,
    stored_custom: StoredCustomSchemas,
    validators: HashMap<SchemaName, Result<(Shape, Validator)>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SchemaName {
    uri: String,
    /// The `$schema` in a stored custom event's `payload.data`, and otherwise empty.
    data_uri: String,
}

impl SchemaName {
    fn of(event: &RawValue) -> Result<Self, &'static str> {
        if !event.get().starts_with('{') {
            return Err("$: an event must be a JSON object");
        }
        let uri = uri_in(event)
            .ok_or("$.$schema: must name the event's schema, such as /axiom/issue.closed/1.0.0")?;
        let data_uri = match stored_custom::named_by(&uri) {
            Some(_) => (data_in(event).and_then(uri_in))
                .ok_or("$.payload.data.$schema: must name the schema of the data")?,
            None => String::new(),
        };
        Ok(Self { uri, data_uri })
    }
}

fn uri_in(json: &RawValue) -> Option<String> {
    #[derive(Deserialize)]
    struct Named {
        #[serde(rename = "$schema")]
        uri: String,
    }
    Some(Named::deserialize(json).ok()?.uri).filter(|it| it.len() <= MAX_URI_BYTES)
}

fn data_in(event: &RawValue) -> Option<&RawValue> {
    #[derive(Deserialize)]
    struct Event<T> {
        payload: Payload<T>,
    }
    #[derive(Deserialize)]
    struct Payload<T> {
        data: T,
    }
    Some(Event::<&RawValue>::deserialize(event).ok()?.payload.data)
}

impl Schemas {
    fn validate(&mut self, json: &RawValue) -> Result<Vec<String>, SyntaxError> {
        let is_short = json.get().len() <= PIECE_BYTES;
        let parsed = is_short.then(|| Value::deserialize(json)).transpose()?;
        let name = match SchemaName::of(json) {
            Ok(name) => name,
            Err(error) => return Ok(vec![error.to_owned()]),
        };
        if !self.validators.contains_key(&name) {
            if self.validators.len() >= MAX_REMEMBERED_SCHEMAS {
                self.validators.clear();
            }
            self.validators.insert(name.clone(), self.compile(&name));
        }
        Ok(match (&self.validators[&name], parsed) {
            (Ok((_, validator)), Some(event)) => validator.validate(&event),
            (Ok((shape, _)), None) => validate_piecewise(shape, json),
            (Err(why), _) => vec![format!("$.$schema: {:?} {why}", name.uri)],
        })
    }

    /// An error completes "`$schema` X …".
    fn compile(&self, name: &SchemaName) -> Result<(Shape, Validator)> {
        let shape = self.shape(name)?;
        let validator = Validator::compile(&shape)?;
        Ok((shape, validator))
    }

    fn shape(&self, SchemaName { uri, data_uri }: &SchemaName) -> Result<Shape> {
        if let Some((name, version)) = stored_custom::named_by(uri) {
            return self.stored_custom.shape(&name, version, data_uri);
        }
        if uri == CustomSchema::NOTE_URI {
            return Ok(CustomSchema::note()?.data_schema()?.shape);
        }
        for repository in &self.repositories {
            if let Some(schema) = repository.schema_at(uri)? {
                return Ok(schema.shape);
            }
        }
        bail!("is not among Axiom's schemas or in --schema-dir; give the repository that has it")
    }
}
