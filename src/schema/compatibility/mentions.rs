//! What the keywords around an object, such as a parent's `oneOf`, may be saying about its members.
//!
//! A name that they mention is not new to the schema, and a member that they look at cannot be set
//! aside without changing their verdict.

use std::collections::BTreeSet;

use crate::schema::Shape;
use crate::schema::shape::{Clause, Types};

#[derive(Debug, Clone, Default)]
pub struct Surroundings<'a> {
    pub old: Mentions<'a>,
    pub new: Mentions<'a>,
    /// Two items that differ only in a new member are the same without it.
    pub old_items_are_unique: bool,
}

impl<'a> Surroundings<'a> {
    /// Surroundings that may say anything about any member.
    pub fn unknown() -> Self {
        let everything = Mentions {
            names: BTreeSet::new(),
            every_name: true,
        };
        Self {
            old: everything.clone(),
            new: everything,
            old_items_are_unique: false,
        }
    }

    /// The surroundings of the members and items of two shapes.
    pub fn within(&self, old: &'a Shape, new: &'a Shape) -> Self {
        let mut inner = self.clone();
        inner.old.add_clauses(old);
        inner.new.add_clauses(new);
        inner.old_items_are_unique |= old.clauses.contains(&Clause::UniqueItems);
        inner
    }
}

#[derive(Debug, Clone, Default)]
pub struct Mentions<'a> {
    names: BTreeSet<&'a str>,
    every_name: bool,
}

impl<'a> Mentions<'a> {
    pub fn covers(&self, name: &str) -> bool {
        self.every_name || self.names.contains(name)
    }

    pub fn is_empty(&self) -> bool {
        !self.every_name && self.names.is_empty()
    }

    fn add_clauses(&mut self, shape: &'a Shape) {
        self.every_name |=
            shape.values.is_some() && shape.types.overlaps(Types::OBJECT | Types::ARRAY);
        for clause in &shape.clauses {
            match clause {
                Clause::Pattern(_)
                | Clause::Format(_)
                | Clause::MultipleOf(_)
                | Clause::UniqueItems
                | Clause::PropertyNames(_) => {}
                Clause::DependentRequired(name, needed) => {
                    self.names
                        .extend(needed.iter().chain([name]).map(String::as_str));
                }
                Clause::DependentSchema(name, shape) => {
                    self.names.insert(name);
                    self.add_all(shape);
                }
                Clause::Contains { shape, .. } | Clause::AllOf(shape) | Clause::Not(shape) => {
                    self.add_all(shape)
                }
                Clause::AnyOf(shapes) | Clause::OneOf(shapes) => {
                    shapes.iter().for_each(|it| self.add_all(it))
                }
                Clause::Conditional(shapes) => shapes.iter().for_each(|it| self.add_all(it)),
            }
        }
    }

    fn add_all(&mut self, shape: &'a Shape) {
        self.every_name |= shape.others.is_some()
            || !shape.pattern_properties.is_empty()
            || shape
                .bounds
                .keys()
                .any(|bound| bound.subject() == Types::OBJECT)
            || shape
                .clauses
                .iter()
                .any(|it| matches!(it, Clause::UniqueItems | Clause::PropertyNames(_)));
        self.names.extend(
            shape
                .properties
                .keys()
                .chain(&shape.required)
                .map(String::as_str),
        );
        self.add_clauses(shape);
        for inner in shape
            .properties
            .values()
            .chain(&shape.tuple)
            .chain(shape.items.as_deref())
        {
            self.add_all(inner);
        }
    }
}
