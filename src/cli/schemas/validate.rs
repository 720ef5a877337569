//! `axiom schemas validate`: each event against the schema that it names.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{count, event_file, plain, say};
use crate::app::desktop;
use crate::schema::{Repository, Validator};

/// Keeps memory flat even if every line names another schema.
const MAX_REMEMBERED_SCHEMAS: usize = 1000;
const MAX_URI_BYTES: usize = 1000;

/// Whether every event is valid.
pub fn run(file: &Path, schema_dir: Option<&Path>) -> Result<bool> {
    let mut schemas = Schemas {
        repositories: vec![Repository::embedded()],
        validators: HashMap::new(),
    };
    schemas
        .repositories
        .extend(schema_dir.map(Repository::open).transpose()?);
    let (name, source): (String, Box<dyn Read>) = if file == Path::new("-") {
        ("stdin".to_owned(), Box::new(io::stdin().lock()))
    } else {
        let opened = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
        (file.display().to_string(), Box::new(opened))
    };

    let (mut total, mut invalid) = (0, 0);
    event_file::read(source, &mut |position, event| {
        let errors = event.map_or_else(|error| vec![error], |event| schemas.validate(&event));
        total += 1;
        invalid += usize::from(!errors.is_empty());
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
    /// By `$schema`; an error says why that one cannot be used.
    validators: HashMap<String, Result<Validator, String>>,
}

impl Schemas {
    fn validate(&mut self, event: &Value) -> Vec<String> {
        if !event.is_object() {
            return vec!["$: an event must be a JSON object".to_owned()];
        }
        let Some(uri) = event["$schema"]
            .as_str()
            .filter(|uri| uri.len() <= MAX_URI_BYTES)
        else {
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
        match &self.validators[uri] {
            Ok(validator) => validator.validate(event),
            Err(why) => vec![format!("$.$schema: {uri:?} {why}")],
        }
    }

    fn compile(&self, uri: &str) -> Result<Validator, String> {
        for repository in &self.repositories {
            if let Some(schema) = repository.schema_at(uri)? {
                return Validator::compile(&schema.shape).map_err(|problem| problem.to_string());
            }
        }
        Err(
            "is not among Axiom's schemas or in --schema-dir; give the repository that has it"
                .to_owned(),
        )
    }
}
