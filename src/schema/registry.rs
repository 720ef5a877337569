//! The schemas of Axiom's own event types, and the validation that every event goes through.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use super::assembly::Assembled;
use super::inline::{inline, no_other_files};
use super::{EventFiles, Fault, Shape, Validator};
use crate::event::EventType;

/// Holds only the files' text until it is asked for more, so an idle instance pays for nothing.
pub struct Registry {
    files: EventFiles,
    entries: BTreeMap<&'static str, Entry>,
    judge: fn(&Validator, &Value) -> Vec<String>,
}

struct Entry {
    uri: String,
    description: String,
    shape: Mutex<Option<Arc<Shape>>>,
    /// Grows to the number of threads that validate this type at once.
    idle_validators: Mutex<Vec<Validator>>,
}

impl Registry {
    /// Fails unless every embedded schema assembles and compiles.
    pub fn load() -> Result<Self, Fault> {
        Self::from_files(EventFiles::embedded())
    }

    pub fn from_files(files: EventFiles) -> Result<Self, Fault> {
        if let Some(stray) = files
            .types()
            .find(|name| EventType::from_name(name).is_none())
        {
            let file = format!("payloads/{stray}.json");
            return Err(Fault::new(
                file,
                "no event type has this name; add it to `EventType`, or remove the file",
            ));
        }
        let assembler = files.assembler()?;
        let mut entries = BTreeMap::new();
        let mut shapes = Vec::new();
        for event_type in EventType::ALL {
            let assembled = assembler.assemble(event_type.name())?;
            shapes.push((assembled.document.name.clone(), shape_of(&assembled)?));
            let entry = Entry {
                uri: assembled.uri,
                description: assembled.description,
                shape: Mutex::default(),
                idle_validators: Mutex::default(),
            };
            entries.insert(event_type.name(), entry);
        }
        Validator::prove(shapes.iter().map(|(file, shape)| (file, shape)))
            .map_err(|(file, problem)| Fault::new(file, problem))?;
        Ok(Self {
            files,
            entries,
            judge: Validator::validate,
        })
    }

    /// What is wrong with an event, by the schema of its `type`. A validator that fails or panics
    /// gives one error that says so.
    pub fn validate(&self, event: &Value) -> Vec<String> {
        let name = match event.get("type") {
            Some(Value::String(name)) => name,
            Some(_) => return vec!["$.type: must be of type string".to_owned()],
            None => return vec!["$.type: is required".to_owned()],
        };
        let Some(entry) = self.entries.get(name.as_str()) else {
            return vec![format!("$.type: unknown event type {name:?}")];
        };
        // A validator that panics is dropped, not returned to the pool.
        let attempt = AssertUnwindSafe(|| {
            let pooled = entry.idle_validators.lock().pop();
            let validator = pooled.map_or_else(|| self.compile(name), Ok)?;
            let errors = (self.judge)(&validator, event);
            entry.idle_validators.lock().push(validator);
            Ok::<_, Fault>(errors)
        });
        let failure = match panic::catch_unwind(attempt) {
            Ok(Ok(errors)) => return errors,
            Ok(Err(fault)) => fault.to_string(),
            Err(panic) => panic_message(&*panic).to_owned(),
        };
        vec![format!("$: the validator failed: {failure}")]
    }

    /// The `$schema` of new events of a type, such as `/axiom/issue.closed/1.0.0`.
    pub fn schema_uri(&self, event_type: EventType) -> &str {
        &self.entries[event_type.name()].uri
    }

    /// A type's assembled schema, made afresh and not kept.
    pub fn assemble(&self, event_type: &str) -> Option<Value> {
        Some(self.assembled(event_type).ok()?.with_example().json)
    }

    /// A type's constraints, kept until [`Self::release_idle`].
    pub fn shape(&self, event_type: EventType) -> Option<Arc<Shape>> {
        let mut shape = self.entries.get(event_type.name())?.shape.lock();
        if shape.is_none() {
            let assembled = self.assembled(event_type.name()).ok()?;
            *shape = shape_of(&assembled).ok().map(Arc::new);
        }
        shape.clone()
    }

    /// Each type with its description, sorted by type.
    pub fn descriptions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries
            .iter()
            .map(|(name, entry)| (*name, entry.description.as_str()))
    }

    /// Drops the pooled validators and shapes. The next event of a type compiles one again.
    pub fn release_idle(&self) {
        for entry in self.entries.values() {
            *entry.idle_validators.lock() = Vec::new();
            *entry.shape.lock() = None;
        }
    }

    fn assembled(&self, event_type: &str) -> Result<Assembled, Fault> {
        self.files.assembler()?.assemble(event_type)
    }

    fn compile(&self, event_type: &str) -> Result<Validator, Fault> {
        let assembled = self.assembled(event_type)?;
        Validator::compile(&shape_of(&assembled)?)
            .map_err(|problem| Fault::new(assembled.document.name, problem))
    }
}

#[cfg(feature = "internals")]
impl Registry {
    /// A registry whose validator panics on every event.
    pub fn with_failing_validator(self) -> Self {
        Self {
            judge: |_, _| panic!("it was told to fail"),
            ..self
        }
    }

    pub fn pooled_validators(&self) -> usize {
        self.entries
            .values()
            .map(|entry| entry.idle_validators.lock().len())
            .sum()
    }
}

fn shape_of(assembled: &Assembled) -> Result<Shape, Fault> {
    inline(&assembled.document, &no_other_files)
        .and_then(|inlined| Shape::read(&inlined.schema))
        .map_err(|problem| Fault::new(&assembled.document.name, problem))
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    (panic.downcast_ref::<String>().map(String::as_str))
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("it panicked")
}
