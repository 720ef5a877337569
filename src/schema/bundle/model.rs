//! What a reader may rely on at one place in an event.
//!
//! A model accepts all that its shape accepts. It leaves out what no class can express, such as
//! `not` and `if`; what would refuse an event with more members; and `format`, which Axiom does not
//! assert although a generated class would.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde_json::{Number, Value};

use super::words::Words;
use crate::schema::shape::{Bound, Clause};
use crate::schema::{Shape, Types};

/// The default accepts anything.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Model {
    pub title: Option<String>,
    /// What the value means in this place.
    pub description: Option<String>,
    /// What such a value is, wherever it stands.
    pub definition: Option<String>,
    pub types: Types,
    pub values: Option<Vec<Value>>,
    pub bounds: BTreeMap<Bound, Number>,
    pub pattern: Option<String>,
    pub members: Vec<(String, Model)>,
    pub required: BTreeSet<String>,
    /// The values of an object that is used as a map, and so names no members.
    pub entries: Option<Box<Model>>,
    pub items: Option<Box<Model>>,
    /// The branches of a union. If there are any, they alone constrain the value.
    pub branches: Vec<Model>,
}

impl Model {
    pub fn read(shape: &Shape, words: &Words<'_>) -> Self {
        let mut model = Self {
            title: words.title(),
            description: words.description(),
            definition: words.definition(),
            branches: branches_of(shape, words),
            ..Self::default()
        };
        if !model.branches.is_empty() {
            return model;
        }
        model.types = shape.types;
        model.values = shape.values.clone();
        if model.values.is_some() {
            return model;
        }
        let bounded = shape.types & (Types::NUMBER | Types::STRING | Types::ARRAY);
        model.bounds = shape.bounds.clone();
        model.bounds.retain(|it, _| it.subject().overlaps(bounded));
        model.pattern = shape.clauses.iter().find_map(|clause| match clause {
            Clause::Pattern(it) if shape.types.contains(Types::STRING) => Some(it.clone()),
            _ => None,
        });
        if shape.types.contains(Types::OBJECT) {
            model.members = members_of(shape, words);
            model.required = shape.required.clone();
            if model.members.is_empty() {
                let entries = shape.pattern_properties.values().chain([shape.others()]);
                model.entries = Self::any_of(entries, &words.other_members());
            }
        }
        if shape.types.contains(Types::ARRAY) {
            model.items = Self::any_of(shape.tuple.iter().chain([shape.items()]), &words.items());
        }
        model
    }

    fn member(&mut self, name: &str) -> Option<&mut Self> {
        let found = self.members.iter_mut().find(|it| it.0 == name);
        found.map(|(_, member)| member)
    }

    /// One model for them all, unless it would say nothing.
    fn any_of<'a>(shapes: impl Iterator<Item = &'a Shape>, words: &Words<'_>) -> Option<Box<Self>> {
        let shapes = Vec::from_iter(shapes.filter(|it| !it.is_nothing()));
        if shapes.iter().any(|it| it.is_anything()) {
            return None;
        }
        let mut models = shapes.into_iter().map(|it| Self::read(it, words));
        let mut model = models.next()?;
        models.for_each(|other| model.widen(other));
        (model.outline() != Self::default()).then(|| Box::new(model))
    }

    /// Makes it accept what `other` accepts too. As in the compatibility rules, a member that only
    /// one of the two names is taken to be absent from the other's events.
    pub fn widen(&mut self, mut other: Self) {
        if !self.branches.is_empty() || !other.branches.is_empty() {
            return self.add_branches(other);
        }
        if other.types.contains(Types::OBJECT) {
            self.widen_members(&mut other);
        }
        if other.types.contains(Types::ARRAY) {
            match self.types.contains(Types::ARRAY) {
                true => widen_optional(&mut self.items, other.items),
                false => self.items = other.items,
            }
        }
        self.types = self.types | other.types;
        self.values = (self.values.take().zip(other.values)).map(|(mut values, more)| {
            let new = Vec::from_iter(more.into_iter().filter(|it| !values.contains(it)));
            values.extend(new);
            values
        });
        self.pattern
            .take_if(|it| other.pattern.as_ref() != Some(it));
        self.bounds.retain(|bound, limit| {
            let Some(other) = other.bounds.get(bound) else {
                return false;
            };
            if bound.is_tighter(limit, other) {
                limit.clone_from(other);
            }
            true
        });
    }

    fn widen_members(&mut self, other: &mut Self) {
        if !self.types.contains(Types::OBJECT) {
            self.members = mem::take(&mut other.members);
            self.required = mem::take(&mut other.required);
            self.entries = other.entries.take();
            return;
        }
        // A map, or an object of any kind, may have used any name for any value.
        if self.members.is_empty() || other.members.is_empty() {
            self.members.clear();
            self.required.clear();
            return widen_optional(&mut self.entries, other.entries.take());
        }
        self.required.retain(|it| other.required.contains(it));
        for (name, member) in mem::take(&mut other.members) {
            match self.member(&name) {
                Some(own) => own.widen(member),
                None => self.members.push((name, member)),
            }
        }
    }

    fn add_branches(&mut self, other: Self) {
        let mut union = Self {
            description: self.description.clone(),
            ..Self::default()
        };
        let mut known = Vec::new();
        for model in [mem::take(self), other] {
            let branches = match model.branches.is_empty() {
                true => vec![model],
                false => model.branches,
            };
            for branch in branches {
                let outline = branch.outline();
                if !known.contains(&outline) {
                    known.push(outline);
                    union.branches.push(branch);
                }
            }
        }
        *self = union;
    }

    /// Equal for two models that differ only in their descriptions or the order of their members.
    pub fn outline(&self) -> Self {
        let inner = |it: &Option<Box<Self>>| it.as_ref().map(|it| Box::new(it.outline()));
        let members = self.members.iter();
        let mut members = Vec::from_iter(members.map(|(name, it)| (name.clone(), it.outline())));
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Self {
            title: self.title.clone().filter(|_| !members.is_empty()),
            description: None,
            definition: None,
            types: self.types,
            values: self.values.clone(),
            bounds: self.bounds.clone(),
            pattern: self.pattern.clone(),
            members,
            required: self.required.clone(),
            entries: inner(&self.entries),
            items: inner(&self.items),
            branches: self.branches.iter().map(Self::outline).collect(),
        }
    }
}

fn widen_optional(own: &mut Option<Box<Model>>, other: Option<Box<Model>>) {
    match (own.as_mut(), other) {
        (Some(own), Some(other)) => own.widen(*other),
        _ => *own = None,
    }
}

/// In the order written, with those that are only `required` last.
fn members_of(shape: &Shape, words: &Words<'_>) -> Vec<(String, Model)> {
    let mut seen = BTreeSet::new();
    let names = (words.member_names())
        .chain(shape.properties.keys())
        .chain(&shape.required)
        .filter(|&name| seen.insert(name));
    let members = names.filter_map(|name| {
        let member = match shape.properties.get(name).filter(|it| !it.is_nothing()) {
            Some(member) => Model::read(member, &words.member(name)),
            None => shape.required.contains(name).then(Model::default)?,
        };
        Some((name.clone(), member))
    });
    members.collect()
}

/// A union that only adds rules to what its parent describes, such as "one of these two members is
/// required", is no choice between types, and gives no branches.
fn branches_of(shape: &Shape, words: &Words<'_>) -> Vec<Model> {
    let union = shape.clauses.iter().find_map(|clause| match clause {
        Clause::AnyOf(branches) | Clause::OneOf(branches) => Some(branches),
        _ => None,
    });
    let is_described = shape.describes_members() || shape.describes_items();
    let Some(union) = union.filter(|_| !is_described && shape.values.is_none()) else {
        return Vec::new();
    };
    let branches = union.iter().enumerate().filter_map(|(index, branch)| {
        let branch = Shape {
            types: branch.types & shape.types,
            ..branch.clone()
        };
        (!branch.is_nothing()).then(|| Model::read(&branch, &words.branch(index, union.len())))
    });
    branches.collect()
}
