//! Folds `allOf` and nullable unions into plain shapes that accept exactly the same values, so that
//! errors name the innermost place and versions can be compared member by member.

use std::mem;

use serde_json::Value;

use super::{Clause, Shape, Types};

impl Shape {
    /// Narrows the shape to the values that `other` accepts too.
    pub(super) fn intersect(&mut self, mut other: Self) {
        if self.is_anything() {
            *self = other;
            return;
        }
        if !self.can_merge(&other) || !other.can_merge(self) {
            self.clauses.push(Clause::AllOf(other));
            return;
        }
        self.intersect_members(&mut other);
        self.types = self.types & other.types;
        if let Some(values) = other.values {
            self.restrict_values(values);
        }
        for (bound, limit) in other.bounds {
            if self
                .bounds
                .get(&bound)
                .is_none_or(|own| bound.is_tighter(&limit, own))
            {
                self.bounds.insert(bound, limit);
            }
        }
        self.required.extend(other.required);
        self.tuple.extend(other.tuple);
        intersect_optional(&mut self.items, other.items);
        self.clauses.extend(other.clauses);
    }

    pub(super) fn restrict_values(&mut self, allowed: Vec<Value>) {
        match &mut self.values {
            Some(values) => values.retain(|value| allowed.contains(value)),
            None => self.values = Some(allowed),
        }
    }

    /// The one shape that a union such as `anyOf: [X, {type: null}]` amounts to, if there is one:
    /// its branches share no type, and only one of them has more than a type.
    pub(super) fn of_union(branches: &[Self]) -> Option<Self> {
        let (bare, detailed): (Vec<_>, Vec<_>) =
            branches.iter().partition(|it| **it == Self::of(it.types));
        let mut union = match detailed[..] {
            [] => Self::of(Types::NONE),
            [only] => only.clone(),
            _ => return None,
        };
        for branch in bare {
            if union.types.overlaps(branch.types)
                || union.constrained_types().overlaps(branch.types)
            {
                return None;
            }
            union.types = union.types | branch.types;
            match &mut union.values {
                Some(values) if branch.types == Types::NULL && !values.contains(&Value::Null) => {
                    values.push(Value::Null);
                }
                Some(_) if branch.types != Types::NULL => return None,
                _ => {}
            }
        }
        Some(union)
    }

    /// The types that the keywords other than `type`, `enum` and `const` say something about.
    fn constrained_types(&self) -> Types {
        let of_members =
            (self.describes_members() || !self.required.is_empty()).then_some(Types::OBJECT);
        let of_items = self.describes_items().then_some(Types::ARRAY);
        (self.bounds.keys().map(|bound| bound.subject()))
            .chain(self.clauses.iter().map(Clause::subject))
            .chain(of_members)
            .chain(of_items)
            .fold(Types::NONE, |all, types| all | types)
    }

    pub fn describes_members(&self) -> bool {
        !self.properties.is_empty() || !self.pattern_properties.is_empty() || self.others.is_some()
    }

    pub fn describes_items(&self) -> bool {
        !self.tuple.is_empty() || self.items.is_some()
    }

    /// Patterns and tuples decide which members and items count as "the others".
    fn can_merge(&self, other: &Self) -> bool {
        (self.pattern_properties.is_empty() || !other.describes_members())
            && (self.tuple.is_empty() || !other.describes_items())
    }

    fn intersect_members(&mut self, other: &mut Self) {
        for (name, shape) in &mut self.properties {
            if !other.properties.contains_key(name) {
                shape.intersect(other.others().clone());
            }
        }
        let unnamed = self.others().clone();
        for (name, shape) in mem::take(&mut other.properties) {
            self.properties
                .entry(name)
                .or_insert_with(|| unnamed.clone())
                .intersect(shape);
        }
        self.pattern_properties
            .append(&mut other.pattern_properties);
        intersect_optional(&mut self.others, other.others.take());
    }
}

fn intersect_optional(own: &mut Option<Box<Shape>>, other: Option<Box<Shape>>) {
    if let Some(other) = other {
        own.get_or_insert_default().intersect(*other);
    }
}

impl Clause {
    /// The types of value that the clause can reject.
    pub fn subject(&self) -> Types {
        match self {
            Self::Pattern(_) | Self::Format(_) => Types::STRING,
            Self::MultipleOf(_) => Types::NUMBER,
            Self::UniqueItems | Self::Contains { .. } => Types::ARRAY,
            Self::PropertyNames(_) | Self::DependentRequired(..) | Self::DependentSchema(..) => {
                Types::OBJECT
            }
            Self::AllOf(_)
            | Self::AnyOf(_)
            | Self::OneOf(_)
            | Self::Not(_)
            | Self::Conditional(_) => Types::ALL,
        }
    }
}
