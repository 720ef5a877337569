//! Compares what two shapes demand of a value itself.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Changes, Harm};
use crate::schema::fault::list;
use crate::schema::shape::{Clause, Types};
use crate::schema::{Place, Shape};

const KEEP_IT: &str = "keep the constraint as it was";

impl Changes {
    pub(super) fn compare_types(&mut self, old: &Shape, new: &Shape, place: &Place) {
        // Between two lists of values, a first fraction is a longer list and not a new type.
        let both_list = old.values.is_some() && new.values.is_some();
        let [before, after] = [old.types, new.types].map(|types| {
            if both_list && types.overlaps(Types::NUMBER) {
                types | Types::NUMBER
            } else {
                types
            }
        });
        if before != after {
            self.note(
                place,
                format!("retyped from {} to {}", old.types, new.types),
                Harm::directions(!after.contains(before), !before.contains(after)),
                "keep its type and add a new property beside it",
            );
        }
    }

    pub(super) fn compare_values(&mut self, old: &Shape, new: &Shape, place: &Place) {
        match (&old.values, &new.values) {
            (None, None) => {}
            (None, Some(after)) => self.added(place, &format!("`enum` {}", list(after))),
            (Some(before), None) => self.removed(place, &format!("`enum` {}", list(before))),
            (Some(before), Some(after)) => self.compare_lists(before, after, place),
        }
    }

    fn compare_lists(&mut self, before: &[Value], after: &[Value], place: &Place) {
        const KEEP_THEM: &str = "keep the old values";
        let (lost, gained) = (only_in(before, after), only_in(after, before));
        let keeps_every_value = lost.is_empty();
        if !keeps_every_value {
            let description = format!("`enum` lost {}", list(lost));
            self.note(place, description, Harm::NARROWS, KEEP_THEM);
        }
        if !gained.is_empty() {
            let description = format!("`enum` gained {}", list(gained));
            if keeps_every_value {
                self.warn(place, description);
            } else {
                self.note(place, description, Harm::WIDENS, KEEP_THEM);
            }
        }
    }

    pub(super) fn compare_bounds(
        &mut self,
        old: &Shape,
        new: &Shape,
        shared: Types,
        place: &Place,
    ) {
        let bounds: BTreeSet<_> = old.bounds.keys().chain(new.bounds.keys()).collect();
        for bound in bounds
            .into_iter()
            .filter(|bound| bound.subject().overlaps(shared))
        {
            match (old.bounds.get(bound), new.bounds.get(bound)) {
                (None, Some(after)) => self.added(place, &format!("`{bound}` {after}")),
                (Some(before), None) => self.removed(place, &format!("`{bound}` {before}")),
                (Some(before), Some(after)) if before != after => {
                    let harm = Harm::directions(
                        !bound.is_tighter(before, after),
                        !bound.is_tighter(after, before),
                    );
                    let description = format!("`{bound}` changed from {before} to {after}");
                    self.note(place, description, harm, KEEP_IT);
                }
                _ => {}
            }
        }
    }

    pub(super) fn compare_clauses(
        &mut self,
        old: &Shape,
        new: &Shape,
        shared: Types,
        place: &Place,
    ) {
        let [mut removed, mut added] =
            [(old, new), (new, old)].map(|(one, other)| only_in(&one.clauses, &other.clauses));
        removed.retain(|clause| clause.subject().overlaps(shared));
        added.retain(|clause| clause.subject().overlaps(shared));
        for after in added {
            let keyword = keyword(after);
            let Some(index) = removed
                .iter()
                .position(|before| self::keyword(before) == keyword)
            else {
                self.added(place, &format!("`{keyword}`"));
                continue;
            };
            let before = removed.remove(index);
            let harm = Harm::directions(!implies(before, after), !implies(after, before));
            if harm.breaks_a_direction() {
                self.cannot_tell(place, &format!("`{keyword}` changed"), harm);
            }
        }
        for before in removed {
            self.removed(place, &format!("`{}`", keyword(before)));
        }
    }

    fn added(&mut self, place: &Place, constraint: &str) {
        let description = format!("{constraint} added");
        self.note(place, description, Harm::NARROWS, "drop the constraint");
    }

    fn removed(&mut self, place: &Place, constraint: &str) {
        let description = format!("{constraint} removed");
        self.note(place, description, Harm::WIDENS, KEEP_IT);
    }
}

fn only_in<'a, T: PartialEq>(one: &'a [T], other: &[T]) -> Vec<&'a T> {
    one.iter().filter(|it| !other.contains(it)).collect()
}

/// Whether every value that passes `strict` is known to pass `loose`.
fn implies(strict: &Clause, loose: &Clause) -> bool {
    match (strict, loose) {
        (Clause::MultipleOf(large), Clause::MultipleOf(small)) => large.is_multiple_of(*small),
        (Clause::AnyOf(few), Clause::AnyOf(many)) => only_in(few, many).is_empty(),
        _ => false,
    }
}

fn keyword(clause: &Clause) -> &'static str {
    match clause {
        Clause::Pattern(_) => "pattern",
        Clause::Format(_) => "format",
        Clause::MultipleOf(_) => "multipleOf",
        Clause::UniqueItems => "uniqueItems",
        Clause::Contains { .. } => "contains",
        Clause::PropertyNames(_) => "propertyNames",
        Clause::DependentRequired(..) => "dependentRequired",
        Clause::DependentSchema(..) => "dependentSchemas",
        Clause::AllOf(_) => "allOf",
        Clause::AnyOf(_) => "anyOf",
        Clause::OneOf(_) => "oneOf",
        Clause::Not(_) => "not",
        Clause::Conditional(_) => "if",
    }
}
