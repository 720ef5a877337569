//! Makes a schema self-contained by replacing each `$ref` with what it names.

mod dereference;

use std::collections::HashSet;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::keywords::{self, Draft, Holds};
use super::{Place, Problem, Unresolved};
pub use dereference::dereference;

const MAX_SUBSCHEMAS: usize = 20_000;
const MAX_MEGABYTES: usize = 8;
/// Each level is two of JSON's, and serde_json reads 128 of those back.
const MAX_NESTING: usize = 50;
const MAX_CHAINED_REFS: usize = 100;

/// A parsed schema file.
#[derive(Debug)]
pub struct Document {
    /// Its path within its repository.
    pub name: String,
    pub json: Value,
}

/// Finds the document that a URI without a fragment names, seen from another document.
pub type Resolve<'a> = &'a dyn Fn(&Document, &str) -> Result<Rc<Document>, Unresolved>;

/// For documents that must stand alone.
pub fn no_other_files(_: &Document, _: &str) -> Result<Rc<Document>, Unresolved> {
    Err(Unresolved::NotSelfContained)
}

#[derive(Debug)]
pub struct Inlined {
    /// The schema, without `$ref`s and definitions.
    pub schema: Value,
    /// The definitions that nothing referred to, so that they can be checked too.
    pub unused: Vec<(Place, Value)>,
}

pub fn inline(document: &Document, resolve: Resolve<'_>) -> Result<Inlined, Problem> {
    let mut inliner = Inliner::new(resolve);
    let root = Place::root();
    let body = inliner.schema(document, &document.json, &root, 0)?;
    let mut unused = Vec::new();
    for (keyword, definitions) in document.json.as_object().into_iter().flatten() {
        let definitions = definitions
            .as_object()
            .filter(|_| keywords::holds_definitions(keyword));
        for (name, definition) in definitions.into_iter().flatten() {
            if !inliner
                .followed
                .contains(&format!("{}#/{keyword}/{name}", document.name))
            {
                let place = root.member(keyword).member(name);
                let definition = inliner.schema(document, definition, &place, 1)?;
                unused.push((place, definition));
            }
        }
    }
    Ok(Inlined {
        schema: with_header(&document.json, body),
        unused,
    })
}

/// Puts back the keywords that only a document's root has.
fn with_header(original: &Value, body: Value) -> Value {
    let Value::Object(body) = body else {
        return body;
    };
    let header = ["$schema", "$id"]
        .into_iter()
        .filter_map(|keyword| Some((keyword.to_owned(), original.get(keyword)?.clone())));
    header.chain(body).collect()
}

struct Inliner<'a> {
    resolve: Resolve<'a>,
    /// The chain of targets being expanded; meeting one again is a loop.
    following: Vec<String>,
    followed: HashSet<String>,
    subschemas: usize,
    bytes: usize,
}

impl<'a> Inliner<'a> {
    fn new(resolve: Resolve<'a>) -> Self {
        Self {
            resolve,
            following: Vec::new(),
            followed: HashSet::new(),
            subschemas: 0,
            bytes: 0,
        }
    }

    fn schema(
        &mut self,
        document: &Document,
        schema: &Value,
        place: &Place,
        depth: usize,
    ) -> Result<Value, Problem> {
        self.subschemas += 1;
        if depth > MAX_NESTING {
            return Err(too_deep(place));
        }
        let Value::Object(members) = schema else {
            return self.copy(schema);
        };
        let is_root = std::ptr::eq(schema, &document.json);
        let mut inlined = Map::with_capacity(members.len());
        for (keyword, value) in members {
            let is_header = is_root && matches!(keyword.as_str(), "$schema" | "$id");
            let is_definitions = keywords::holds_definitions(keyword) && value.is_object();
            if !(is_header || is_definitions || keyword == "$ref") {
                self.spend(keyword.len())?;
                let value = self.keyword(document, keyword, value, place, depth + 1)?;
                inlined.insert(keyword.clone(), value);
            }
        }
        self.spend(0)?;
        let Some(reference) = members.get("$ref") else {
            return Ok(Value::Object(inlined));
        };
        let constraint = inlined
            .keys()
            .find(|keyword| !keywords::is_annotation(keyword));
        if let Some(constraint) = constraint
            && Draft::of(&document.json)? == Draft::Seven
        {
            return Err(place.problem(format!(
                "draft-07 ignores `{constraint}` beside `$ref`; put both in an `allOf`"
            )));
        }
        let depth = depth + usize::from(constraint.is_some());
        let target = self.follow(document, reference, place, |it, document, target| {
            it.schema(document, target, place, depth)
        })?;
        Ok(combine(target, inlined))
    }

    fn keyword(
        &mut self,
        document: &Document,
        keyword: &str,
        value: &Value,
        place: &Place,
        depth: usize,
    ) -> Result<Value, Problem> {
        let under = |name: &str| keywords::place_under(place, keyword, name);
        match (keywords::holds(keyword), value) {
            (Holds::NamedSchemas, Value::Object(named)) => named
                .iter()
                .map(|(name, schema)| {
                    self.spend(name.len())?;
                    Ok((
                        name.clone(),
                        self.schema(document, schema, &under(name), depth)?,
                    ))
                })
                .collect(),
            (Holds::Schemas, Value::Array(schemas)) => schemas
                .iter()
                .map(|schema| self.schema(document, schema, &under(""), depth))
                .collect(),
            (Holds::Schemas, schema) => self.schema(document, schema, &under(""), depth),
            _ => self.copy(value),
        }
    }

    fn follow(
        &mut self,
        from: &Document,
        reference: &Value,
        place: &Place,
        expand: impl FnOnce(&mut Self, &Document, &Value) -> Result<Value, Problem>,
    ) -> Result<Value, Problem> {
        let refuse = |why: &str| place.problem(format!("`$ref` {reference} {why}"));
        let uri = reference
            .as_str()
            .ok_or_else(|| refuse("must be a string"))?;
        let (path, fragment) = uri.split_once('#').unwrap_or((uri, ""));
        let other = match path {
            "" | "." | "./" => None,
            path => Some((self.resolve)(from, path).map_err(|why| refuse(&why.to_string()))?),
        };
        let document = other.as_deref().unwrap_or(from);
        Draft::of(&document.json)
            .map_err(|problem| refuse(&format!("names a file whose {}", problem.message)))?;
        let pointer = percent_decode_str(fragment).decode_utf8_lossy();
        let names_nothing = || {
            refuse("names nothing; after # comes a JSON pointer to a schema, such as #/$defs/Name")
        };
        let (target, pointer, beyond) =
            reach(&document.json, &pointer).ok_or_else(names_nothing)?;

        let name = format!("{}#{pointer}", document.name);
        if self.following.contains(&name) {
            return Err(refuse(
                "loops back to itself, so it cannot be inlined; break the loop",
            ));
        }
        if self.following.len() >= MAX_CHAINED_REFS {
            return Err(refuse(&format!(
                "is past the limit of {MAX_CHAINED_REFS} `$ref`s in a chain; refer to the target directly"
            )));
        }
        self.following.push(name);
        let inlined = expand(self, document, target);
        self.followed.extend(self.following.pop());
        let found = inlined?.pointer_mut(beyond).map(Value::take);
        found.ok_or_else(names_nothing)
    }

    fn copy(&mut self, value: &Value) -> Result<Value, Problem> {
        self.spend(size(value))?;
        Ok(value.clone())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        self.bytes += bytes;
        if self.subschemas > MAX_SUBSCHEMAS || self.bytes > MAX_MEGABYTES << 20 {
            return Err(Place::root().problem(format!(
                "with its `$ref`s inlined the schema grows past the limit of {MAX_SUBSCHEMAS} \
                 subschemas or {MAX_MEGABYTES} MB; repeat fewer definitions"
            )));
        }
        Ok(())
    }
}

fn too_deep(place: &Place) -> Problem {
    place.problem(format!(
        "the schema nests deeper than the limit of {MAX_NESTING} levels; flatten it"
    ))
}

/// What a pointer names, or else the `$ref` that it leads through; with the part of the pointer
/// that was followed, and the rest.
fn reach<'a, 'b>(json: &'a Value, pointer: &'b str) -> Option<(&'a Value, &'b str, &'b str)> {
    if let Some(target) = json.pointer(pointer) {
        return Some((target, pointer, ""));
    }
    let steps = pointer.match_indices('/').skip(1).take(2 * MAX_NESTING);
    steps
        .map(|(at, _)| pointer.split_at(at))
        .find_map(|(followed, rest)| {
            let target = json.pointer(followed).filter(|it| it["$ref"].is_string())?;
            Some((target, followed, rest))
        })
}

/// About the bytes that a value takes in a file, indentation included.
fn size(value: &Value) -> usize {
    16 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.iter().map(|(name, it)| name.len() + size(it)).sum(),
        _ => 0,
    }
}

/// Joins a `$ref`'s target with the keywords that stood beside the `$ref`.
fn combine(target: Value, mut beside: Map<String, Value>) -> Value {
    if beside.is_empty() {
        return target;
    }
    let may_override = |(keyword, value): (&String, &Value)| {
        keywords::is_annotation(keyword)
            || (keyword == "type" && narrows(value, target.get("type")))
    };
    let is_flat = beside.iter().all(may_override);
    match target {
        Value::Object(mut target) if is_flat => {
            target.extend(beside);
            Value::Object(target)
        }
        target => {
            if let Value::Array(parts) = beside.entry("allOf").or_insert(Value::Array(Vec::new())) {
                parts.push(target);
            }
            Value::Object(beside)
        }
    }
}

fn narrows(narrow: &Value, wide: Option<&Value>) -> bool {
    fn names(types: &Value) -> &[Value] {
        types
            .as_array()
            .map_or(std::slice::from_ref(types), Vec::as_slice)
    }
    wide.is_none_or(|wide| names(narrow).iter().all(|name| names(wide).contains(name)))
}
