//! A schema that is known to be usable, with its `$ref`s inlined.

use serde_json::Value;

use super::inline::{Document, Resolve, inline};
use super::keywords::{self, Draft, Holds};
use super::{Fault, Place, Problem, Shape, Validator};

#[derive(Debug)]
pub struct Standalone {
    /// The file that it came from.
    pub(super) file: String,
    pub json: Value,
    pub shape: Shape,
}

impl Standalone {
    pub(super) fn of(document: &Document, resolve: Resolve<'_>) -> Result<Self, Fault> {
        Self::read(document, resolve).map_err(|problem| Fault::new(&document.name, problem))
    }

    fn read(document: &Document, resolve: Resolve<'_>) -> Result<Self, Problem> {
        let draft = Draft::of(&document.json)?;
        let inlined = inline(document, resolve)?;
        for (place, definition) in &inlined.unused {
            Validator::compile(&Shape::read_part(definition, draft, place)?)?;
        }
        let shape = Shape::read(&inlined.schema)?;
        Validator::compile(&shape)?;
        Ok(Self {
            file: document.name.clone(),
            json: inlined.schema,
            shape,
        })
    }

    /// How each example, at any depth, fails the schema that it stands in.
    pub(super) fn example_faults(&self) -> impl Iterator<Item = Fault> {
        let mut problems = Vec::new();
        let checked = Draft::of(&self.json)
            .and_then(|draft| check_examples(&self.json, draft, &Place::root(), &mut problems));
        problems.extend(checked.err());
        problems.into_iter().map(|it| Fault::new(&self.file, it))
    }

    /// How each example of a whole event fails the schema.
    pub(super) fn top_example_faults(&self) -> Vec<Fault> {
        let examples = self.json["examples"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let problems = failures(examples, &self.shape, &Place::root());
        let problems = problems.unwrap_or_else(|problem| vec![problem]);
        Vec::from_iter(problems.iter().map(|it| Fault::new(&self.file, it)))
    }
}

#[cfg(feature = "internals")]
impl Standalone {
    pub fn from_json(json: Value) -> Result<Self, Fault> {
        let document = Document {
            name: "schema.json".to_owned(),
            json,
        };
        Self::of(&document, &super::inline::no_other_files)
    }
}

fn check_examples(
    schema: &Value,
    draft: Draft,
    place: &Place,
    problems: &mut Vec<Problem>,
) -> Result<(), Problem> {
    if let Some(Value::Array(examples)) = schema.get("examples") {
        let shape = Shape::read_part(schema, draft, place)?;
        problems.extend(failures(examples, &shape, place)?);
    }
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let inner: Vec<(&str, &Value)> = match (keywords::holds(keyword), value) {
            (Holds::NamedSchemas, Value::Object(named)) => {
                named.iter().map(|(name, it)| (name.as_str(), it)).collect()
            }
            (Holds::Schemas, Value::Array(schemas)) => schemas.iter().map(|it| ("", it)).collect(),
            (Holds::Schemas, only) => vec![("", only)],
            _ => Vec::new(),
        };
        for (name, schema) in inner {
            check_examples(
                schema,
                draft,
                &keywords::place_under(place, keyword, name),
                problems,
            )?;
        }
    }
    Ok(())
}

fn failures(examples: &[Value], shape: &Shape, place: &Place) -> Result<Vec<Problem>, Problem> {
    let validator = Validator::compile(shape)?;
    let mut problems = Vec::new();
    for (example, number) in examples.iter().zip(1..) {
        problems.extend(validator.validate(example).iter().map(|error| {
            place.problem(format!(
                "example {number} is not valid ({error}); correct the example or the schema"
            ))
        }));
    }
    Ok(problems)
}
