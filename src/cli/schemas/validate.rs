//! `axiom schemas validate`: each event against the schema that it names.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::event_file::{self, Event};
use super::{count, plain, say};
use crate::app::desktop;
use crate::schema::{Problem, Repository, Shape, Unresolved, Validator, validate_piecewise};

/// Keeps memory flat even if every line names another schema.
const MAX_REMEMBERED_SCHEMAS: usize = 1000;
const MAX_URI_BYTES: usize = 1000;

/// Whether every event is valid.
pub fn run(file: &Path, schema_dirs: &[PathBuf]) -> Result<bool> {
    let mut schemas = Schemas {
        repositories: vec![Repository::embedded()],
        validators: HashMap::new(),
    };
    for dir in schema_dirs {
        let repository = Repository::open(dir)?.referring_to(schema_dirs)?;
        schemas.repositories.push(repository);
    }
    let (name, source): (String, Box<dyn Read>) = if file == Path::new("-") {
        ("stdin".to_owned(), Box::new(io::stdin().lock()))
    } else {
        let opened = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
        (file.display().to_string(), Box::new(opened))
    };

    let (mut total, mut invalid) = (0, 0);
    event_file::read(source, &mut |position, event| {
        let errors = event.map_or_else(
            |error| vec![error.to_string()],
            |event| schemas.validate(&event),
        );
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
    /// By `$schema`.
    validators: HashMap<String, Result<(Shape, Validator), UnusableSchema>>,
}

#[derive(Debug, thiserror::Error)]
enum UnusableSchema {
    #[error("is not among Axiom's schemas or in --schema-dir; give the repository that has it")]
    Unknown,
    #[error(transparent)]
    Unresolved(#[from] Unresolved),
    #[error(transparent)]
    Refused(#[from] Problem),
}

#[derive(Deserialize)]
struct NamedSchema {
    #[serde(rename = "$schema")]
    uri: String,
}

impl Schemas {
    fn validate(&mut self, event: &Event<'_>) -> Vec<String> {
        let (is_object, named) = match *event {
            Event::Parsed(ref event) => (event.is_object(), NamedSchema::deserialize(event)),
            Event::Long(json) => (json.get().starts_with('{'), NamedSchema::deserialize(json)),
        };
        if !is_object {
            return vec!["$: an event must be a JSON object".to_owned()];
        }
        let uri = named.as_ref().map(|it| it.uri.as_str());
        let Some(uri) = uri.ok().filter(|uri| uri.len() <= MAX_URI_BYTES) else {
            return vec![
                "$.$schema: must name the event's schema, such as /axiom/issue.closed/1.0.0"
                    .to_owned(),
            ];
        };
        if !self.validators.contains_key(uri) {
            if self.validators.len() >= MAX_REMEMBERED_SCHEMAS {
                self.validators.clear();
            }
            self.validators.insert(uri.to_owned(), self.compile(uri));
        }
        match (&self.validators[uri], event) {
            (Ok((_, validator)), Event::Parsed(event)) => validator.validate(event),
            (Ok((shape, _)), Event::Long(json)) => validate_piecewise(shape, json),
            (Err(why), _) => vec![format!("$.$schema: {uri:?} {why}")],
        }
    }

    fn compile(&self, uri: &str) -> Result<(Shape, Validator), UnusableSchema> {
        for repository in &self.repositories {
            if let Some(schema) = repository.schema_at(uri)? {
                let validator = Validator::compile(&schema.shape)?;
                return Ok((schema.shape, validator));
            }
        }
        Err(UnusableSchema::Unknown)
    }
}
