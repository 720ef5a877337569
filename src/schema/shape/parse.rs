//! Reads a schema into a [`Shape`]. Each keyword is understood or refused; none is passed over.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::unenforced::{UNKNOWN, WHOLE_FACTOR, why_unenforced};
use super::{Bound, Clause, Shape, Types, canonical};
use crate::schema::keywords::{self, Draft};
use crate::schema::{Place, Problem};

pub struct Parser<'a> {
    pub draft: Draft,
    pub root: &'a Value,
}

/// One keyword of one schema.
#[derive(Clone, Copy)]
struct Keyword<'a> {
    name: &'a str,
    value: &'a Value,
    siblings: &'a Map<String, Value>,
    place: &'a Place,
}

impl Parser<'_> {
    pub fn shape(&self, schema: &Value, place: &Place) -> Result<Shape, Problem> {
        let siblings = match schema {
            Value::Bool(true) => return Ok(Shape::default()),
            Value::Bool(false) => return Ok(Shape::of(Types::NONE)),
            Value::Object(siblings) => siblings,
            _ => {
                return Err(place.problem(
                    "a schema must be an object, such as {\"type\": \"string\"}, or a boolean",
                ));
            }
        };
        let mut shape = Shape::default();
        // Merged last, since merging needs the shape's own members.
        let mut parts = Vec::new();
        for (name, value) in siblings {
            let keyword = Keyword {
                name,
                value,
                siblings,
                place,
            };
            match name.as_str() {
                "$schema" | "$id" if std::ptr::eq(schema, self.root) && value.is_string() => {}
                name if keywords::is_annotation(name) => keyword.check_annotation()?,
                "allOf" => parts.extend(self.shapes(keyword)?),
                "anyOf" | "oneOf" => {
                    let branches = self.shapes(keyword)?;
                    match Shape::of_union(&branches) {
                        Some(union) => parts.push(union),
                        None if name == "anyOf" => shape.clauses.push(Clause::AnyOf(branches)),
                        None => shape.clauses.push(Clause::OneOf(branches)),
                    }
                }
                _ => self.constraint(keyword, &mut shape)?,
            }
        }
        for part in parts {
            shape.intersect(part);
        }
        if let Some(values) = &mut shape.values {
            values.retain(|value| shape.types.contains(Types::of(value)));
            shape.types = values
                .iter()
                .fold(Types::NONE, |all, it| all | Types::of(it));
        }
        Ok(shape)
    }

    fn constraint(&self, keyword: Keyword<'_>, shape: &mut Shape) -> Result<(), Problem> {
        if let Some(why) = why_unenforced(keyword.name, keyword.siblings, self.draft) {
            return Err(keyword.refuse(why));
        }
        let is_seven = self.draft == Draft::Seven;
        match keyword.name {
            "type" => shape.types = keyword.types()?,
            "const" => shape.restrict_values(vec![canonical(keyword.value)]),
            "enum" => shape.restrict_values(keyword.list()?.iter().map(canonical).collect()),
            "required" => shape.required = keyword.names()?,
            "properties" => shape.properties = self.named_shapes(keyword)?,
            "patternProperties" => shape.pattern_properties = self.named_shapes(keyword)?,
            "additionalProperties" => shape.others = self.inner(keyword)?.boxed_unless_anything(),
            "items" if keyword.value.is_array() && is_seven => {
                shape.tuple = self.shapes(keyword)?
            }
            "items" | "additionalItems" => {
                shape.items = self.inner(keyword)?.boxed_unless_anything()
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                self.dependencies(keyword, shape)?
            }
            // Read with `contains` and `if`.
            "minContains" | "maxContains" | "then" | "else" => {}
            name => match name.parse::<Bound>() {
                Ok(bound) => keyword.set_bound(bound, shape)?,
                Err(_) => shape.clauses.extend(self.clause(keyword)?),
            },
        }
        Ok(())
    }

    fn clause(&self, keyword: Keyword<'_>) -> Result<Option<Clause>, Problem> {
        let count = |name| keyword.sibling(name).map(Keyword::count).transpose();
        let branch = |name| {
            keyword
                .sibling(name)
                .map_or(Ok(Shape::default()), |it| self.inner(it))
        };
        Ok(Some(match keyword.name {
            "pattern" => Clause::Pattern(keyword.text()?.to_owned()),
            "format" => Clause::Format(keyword.text()?.to_owned()),
            "multipleOf" => match keyword.count() {
                Ok(factor) if factor > 0 => Clause::MultipleOf(factor),
                _ => return Err(keyword.refuse(WHOLE_FACTOR)),
            },
            "uniqueItems" => return Ok(keyword.flag()?.then_some(Clause::UniqueItems)),
            "contains" => Clause::Contains {
                shape: self.inner(keyword)?,
                min: count("minContains")?,
                max: count("maxContains")?,
            },
            "propertyNames" => Clause::PropertyNames(self.inner(keyword)?),
            "not" => Clause::Not(self.inner(keyword)?),
            "if" => {
                Clause::Conditional(Box::new([branch("if")?, branch("then")?, branch("else")?]))
            }
            _ => return Err(keyword.refuse(UNKNOWN)),
        }))
    }

    fn dependencies(&self, keyword: Keyword<'_>, shape: &mut Shape) -> Result<(), Problem> {
        for (name, value) in keyword.members()? {
            let entry = Keyword { value, ..keyword };
            let lists_names = keyword.name == "dependentRequired"
                || (keyword.name == "dependencies" && value.is_array());
            shape.clauses.push(if lists_names {
                Clause::DependentRequired(name.clone(), entry.names()?)
            } else {
                Clause::DependentSchema(name.clone(), self.inner(entry)?)
            });
        }
        Ok(())
    }

    fn inner(&self, keyword: Keyword<'_>) -> Result<Shape, Problem> {
        if !keyword.value.is_object() && !keyword.value.is_boolean() {
            return Err(keyword.refuse("must be one schema: an object or a boolean"));
        }
        self.shape(
            keyword.value,
            &keywords::place_under(keyword.place, keyword.name, ""),
        )
    }

    fn shapes(&self, keyword: Keyword<'_>) -> Result<Vec<Shape>, Problem> {
        let place = keywords::place_under(keyword.place, keyword.name, "");
        keyword
            .list()?
            .iter()
            .map(|schema| self.shape(schema, &place))
            .collect()
    }

    fn named_shapes(&self, keyword: Keyword<'_>) -> Result<BTreeMap<String, Shape>, Problem> {
        let named = keyword.members()?.iter().map(|(name, schema)| {
            let place = keywords::place_under(keyword.place, keyword.name, name);
            Ok((name.clone(), self.shape(schema, &place)?))
        });
        named.collect()
    }
}

impl<'a> Keyword<'a> {
    fn refuse(self, why: &str) -> Problem {
        self.place
            .problem(format!("`{}` {why}", self.name.escape_debug()))
    }

    fn sibling(self, name: &'a str) -> Option<Self> {
        self.siblings.get(name).map(|value| Self {
            name,
            value,
            ..self
        })
    }

    fn check_annotation(self) -> Result<(), Problem> {
        match self.name {
            "title" | "description" | "$comment" => self.text().map(drop),
            "deprecated" | "readOnly" | "writeOnly" => self.flag().map(drop),
            "examples" if !self.value.is_array() => Err(self.refuse("must be an array")),
            _ => Ok(()),
        }
    }

    fn set_bound(self, bound: Bound, shape: &mut Shape) -> Result<(), Problem> {
        let limit = match canonical(self.value) {
            _ if bound.subject() != Types::NUMBER => self.count()?.into(),
            Value::Number(limit) => limit,
            _ => return Err(self.refuse("must be a number")),
        };
        shape.bounds.insert(bound, limit);
        Ok(())
    }

    fn types(self) -> Result<Types, Problem> {
        let names = match self.value {
            Value::String(name) => BTreeSet::from([name.clone()]),
            _ => self.names().unwrap_or_default(),
        };
        names
            .iter()
            .try_fold(Types::NONE, |all, name| Some(all | Types::named(name)?))
            .filter(|types| *types != Types::NONE)
            .ok_or_else(|| {
                self.refuse(&format!(
                    "is {}, but must be string, number, integer, boolean, object, array or null, or a list of different ones",
                    self.value
                ))
            })
    }

    fn names(self) -> Result<BTreeSet<String>, Problem> {
        let distinct = self.value.as_array().and_then(|listed| {
            let names: BTreeSet<_> = listed
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect();
            (names.len() == listed.len()).then_some(names)
        });
        distinct.ok_or_else(|| self.refuse("must be an array of names, each given once"))
    }

    fn text(self) -> Result<&'a str, Problem> {
        self.value
            .as_str()
            .ok_or_else(|| self.refuse("must be a string"))
    }

    fn flag(self) -> Result<bool, Problem> {
        self.value
            .as_bool()
            .ok_or_else(|| self.refuse("must be true or false"))
    }

    fn count(self) -> Result<u64, Problem> {
        canonical(self.value)
            .as_u64()
            .ok_or_else(|| self.refuse("must be a whole number, 0 or more"))
    }

    fn list(self) -> Result<&'a Vec<Value>, Problem> {
        let list = self.value.as_array().filter(|list| !list.is_empty());
        list.ok_or_else(|| self.refuse("must be an array with at least one entry"))
    }

    fn members(self) -> Result<&'a Map<String, Value>, Problem> {
        self.value
            .as_object()
            .ok_or_else(|| self.refuse("must be an object"))
    }
}
