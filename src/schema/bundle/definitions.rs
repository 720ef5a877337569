//! Gives each kind of object one name, and writes the models as JSON Schema.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Map, Value, json};

use super::model::Model;
use super::names::{Names, pascal_case};
use crate::event::{CUSTOM_PREFIX, TypeName};
use crate::schema::Types;

/// The places in an event whose objects are named after the event's type.
const OWN_PARTS: [(&[&str], &str); 3] = [
    (&[], "Event"),
    (&["payload"], "Payload"),
    (&["payload", "data"], "Data"),
];

#[derive(Default)]
pub struct Definitions<'a> {
    all: Vec<Definition<'a>>,
    /// The place in `all` of the definition for each object, by the object's address.
    places: HashMap<*const Model, usize>,
}

/// Objects that are alike, and are called alike.
struct Definition<'a> {
    name: String,
    /// In the order of their types.
    uses: Vec<Use<'a>>,
}

struct Use<'a> {
    object: &'a Model,
    type_name: &'a str,
    /// The members that lead to it.
    path: Vec<&'a str>,
}

impl<'a> Definitions<'a> {
    pub fn of(types: &'a BTreeMap<TypeName, Model>) -> Self {
        let mut uses = Vec::new();
        for (type_name, event) in types {
            find_objects(event, type_name, &[], &mut uses);
        }
        let mut definitions = Self::default();
        let mut alike = HashMap::new();
        for found in uses {
            let outline = Model {
                title: None,
                // Whether it may be null is said where it is used.
                types: Types::OBJECT,
                ..found.object.outline()
            };
            let next = definitions.all.len();
            let place = *alike.entry((found.short_name(), outline)).or_insert(next);
            if place == next {
                let (name, uses) = Default::default();
                definitions.all.push(Definition { name, uses });
            }
            definitions.places.insert(found.object, place);
            definitions.all[place].uses.push(found);
        }
        definitions.give_names();
        definitions
    }

    /// Where several want a name, an event's own part has it, or else what most types use.
    fn give_names(&mut self) {
        let mut waiting = Vec::from_iter(&mut self.all);
        waiting
            .sort_by_cached_key(|it| (it.uses[0].own_part().is_none(), Reverse(it.type_count())));
        let mut names = Names::new();
        for definition in waiting {
            let first = &definition.uses[0];
            let (owner, short) = (first.owner(), first.short_name());
            definition.name = if first.own_part().is_some() {
                names.claim([], &short)
            } else {
                let is_shared = first.object.title.is_some() || definition.type_count() > 1;
                let qualified = format!("{owner}{short}");
                let choices = is_shared.then_some(short).into_iter().chain([qualified]);
                names.claim(choices, &(owner + &first.path_name()))
            };
        }
    }

    pub fn reference(&self, object: &Model) -> Value {
        let definition = &self.all[self.places[&std::ptr::from_ref(object)]];
        json!({"$ref": format!("#/$defs/{}", definition.name)})
    }

    /// Sorted by name.
    pub fn to_json(&self) -> Value {
        let written = self.all.iter().map(|it| (it.name.clone(), self.define(it)));
        BTreeMap::from_iter(written).into_iter().collect()
    }

    fn define(&self, definition: &Definition<'_>) -> Value {
        let object = definition.uses[0].object;
        let mut schema = described(definition.description());
        schema.insert("type".into(), "object".into());
        let names = object.members.iter().map(|it| it.0.as_str());
        let required = Vec::from_iter(names.filter(|&it| object.required.contains(it)));
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        let members = object.members.iter();
        let members = members.map(|(name, it)| (name.clone(), self.schema(it)));
        schema.insert("properties".into(), members.collect());
        schema.into()
    }

    fn schema(&self, model: &Model) -> Value {
        let mut choices = Vec::from_iter(model.branches.iter().map(|it| self.schema(it)));
        if !model.members.is_empty() {
            choices.push(self.reference(model));
        }
        if model.branches.is_empty() {
            choices.extend(self.unnamed_part(model));
        }
        let mut schema = described(model.description.as_ref());
        match <[Value; 1]>::try_from(choices) {
            // Generators make a second type of a `$ref` that has anything beside it.
            Ok([Value::Object(only)]) if schema.is_empty() || !only.contains_key("$ref") => {
                schema.extend(only);
            }
            Ok(choices) => schema.extend([("anyOf".into(), json!(choices))]),
            Err(choices) => schema.extend([("anyOf".into(), choices.into())]),
        }
        schema.into()
    }

    /// What the model accepts besides an object that has a definition.
    fn unnamed_part(&self, model: &Model) -> Option<Value> {
        let is_named = !model.members.is_empty();
        let types = Vec::from_iter((model.types.names()).filter(|&it| !is_named || it != "object"));
        let mut schema = Map::new();
        let mut set = |keyword: &str, value: Option<Value>| {
            schema.extend(value.map(|it| (keyword.to_owned(), it)));
        };
        match types[..] {
            [] if is_named => return None,
            [] => set("not", Some(json!({}))),
            [only] => set("type", Some(only.into())),
            _ => set(
                "type",
                (is_named || model.types != Types::ALL).then(|| types.into()),
            ),
        }
        match model.values.as_deref() {
            None | Some([]) => {}
            Some([only]) => set("const", Some(only.clone())),
            Some(values) => set("enum", Some(values.into())),
        }
        for (bound, limit) in &model.bounds {
            set(&bound.to_string(), Some(limit.clone().into()));
        }
        set("pattern", model.pattern.as_deref().map(Value::from));
        set("items", model.items.as_ref().map(|it| self.schema(it)));
        let entries = model.entries.as_ref().map(|it| self.schema(it));
        set("additionalProperties", entries);
        Some(schema.into())
    }
}

impl Definition<'_> {
    fn type_count(&self) -> usize {
        BTreeSet::from_iter(self.uses.iter().map(|it| it.type_name)).len()
    }

    /// What is said of one place describes the definition only if it is said of every place.
    fn description(&self) -> Option<&String> {
        let first = self.uses[0].object;
        let is_agreed = (self.uses.iter()).all(|it| it.object.description == first.description);
        (first.definition.as_ref()).or(first.description.as_ref().filter(|_| is_agreed))
    }
}

impl Use<'_> {
    fn own_part(&self) -> Option<&'static str> {
        let part = OWN_PARTS.iter().find(|(path, _)| *path == self.path);
        part.map(|(_, suffix)| *suffix)
    }

    fn owner(&self) -> String {
        let type_name = self.type_name;
        pascal_case(type_name.strip_prefix(CUSTOM_PREFIX).unwrap_or(type_name))
    }

    /// The last part of its title, or else its member's name.
    fn short_name(&self) -> String {
        if let Some(suffix) = self.own_part() {
            return self.owner() + suffix;
        }
        let title = self.object.title.as_deref();
        let name = title.and_then(|it| it.rsplit('/').next());
        pascal_case(name.or(self.path.last().copied()).unwrap_or_default())
    }

    fn path_name(&self) -> String {
        let is_own = |length| OWN_PARTS.iter().any(|it| *it.0 == self.path[..length]);
        let start = (0..self.path.len()).rfind(|&length| is_own(length));
        pascal_case(&self.path[start.unwrap_or_default()..].join(" "))
    }
}

fn find_objects<'a>(
    model: &'a Model,
    type_name: &'a str,
    path: &[&'a str],
    found: &mut Vec<Use<'a>>,
) {
    if !model.members.is_empty() {
        found.push(Use {
            object: model,
            type_name,
            path: path.to_vec(),
        });
    }
    for (name, member) in &model.members {
        find_objects(member, type_name, &[path, &[name.as_str()]].concat(), found);
    }
    let inner = model.items.iter().chain(&model.entries).map(Box::as_ref);
    for inner in inner.chain(&model.branches) {
        find_objects(inner, type_name, path, found);
    }
}

fn described(description: Option<&String>) -> Map<String, Value> {
    let entry = description.map(|it| ("description".to_owned(), it.as_str().into()));
    entry.into_iter().collect()
}
