//! Compares the members of two object shapes.

use std::collections::BTreeSet;

use super::mentions::{Mentions, Surroundings};
use super::{Changes, Harm};
use crate::schema::shape::{Bound, Clause};
use crate::schema::{Place, Shape, Validator};

/// One object, before and after.
struct Objects<'a, 'b> {
    old: &'a Shape,
    new: &'a Shape,
    around: &'b Surroundings<'a>,
}

impl Changes {
    pub(super) fn compare_members<'a>(
        &mut self,
        old: &'a Shape,
        new: &'a Shape,
        place: &Place,
        around: &Surroundings<'a>,
    ) {
        let objects = Objects { old, new, around };
        let names: BTreeSet<_> = old.properties.keys().chain(new.properties.keys()).collect();
        for name in names {
            self.compare_member(&objects, name, &place.member(name));
        }
        for name in new.required.difference(&old.required) {
            self.note(
                &place.member(name),
                "is now `required`",
                Harm::NARROWS,
                "make it optional",
            );
        }
        for name in old.required.difference(&new.required) {
            self.note(
                &place.member(name),
                "is no longer `required`",
                Harm::WIDENS,
                "keep it required",
            );
        }
        self.compare_patterns(&objects, place);
        self.compare_others(&objects, place);
    }

    fn compare_member(&mut self, objects: &Objects<'_, '_>, name: &str, place: &Place) {
        let &Objects { old, new, around } = objects;
        let is_patterned = || falls_under_a_pattern(old, name) || falls_under_a_pattern(new, name);
        match (old.properties.get(name), new.properties.get(name)) {
            (Some(before), Some(after)) if before == after => {}
            (Some(before), Some(after)) if is_patterned() => {
                self.compare(before, after, place, &Surroundings::unknown())
            }
            (Some(before), Some(after)) => self.compare(before, after, place, around),
            _ if is_patterned() => {
                self.cannot_tell(
                    place,
                    "a property that `patternProperties` also covers came or went",
                    Harm::BOTH,
                );
            }
            (None, Some(after)) => self.property_added(objects, name, after, place),
            (Some(before), None) => self.property_removed(objects, name, before, place),
            (None, None) => {}
        }
    }

    fn property_added(
        &mut self,
        objects: &Objects<'_, '_>,
        name: &str,
        added: &Shape,
        place: &Place,
    ) {
        let &Objects { old, around, .. } = objects;
        let exact = Self::harm_between(old.others(), added, around);
        let harm = Harm::directions(
            exact.backward && speaks_of(old, &around.old, name),
            exact.forward && !objects.may_set_aside(Some(name)),
        );
        if harm.breaks_a_direction() {
            let what = "property added where other keywords already speak of that name";
            self.cannot_tell(place, what, harm);
        } else {
            self.note(place, "property added", harm, "");
        }
    }

    fn property_removed(
        &mut self,
        objects: &Objects<'_, '_>,
        name: &str,
        removed: &Shape,
        place: &Place,
    ) {
        let &Objects { new, around, .. } = objects;
        let exact = Self::harm_between(removed, new.others(), around);
        let harm = Harm {
            backward: exact.backward,
            forward: exact.forward && speaks_of(new, &around.new, name),
            full: true,
        };
        self.note(place, "property removed or renamed", harm, "keep it");
    }

    fn compare_patterns(&mut self, objects: &Objects<'_, '_>, place: &Place) {
        let &Objects { old, new, around } = objects;
        if !old
            .pattern_properties
            .keys()
            .eq(new.pattern_properties.keys())
        {
            return self.cannot_tell(place, "`patternProperties` changed", Harm::BOTH);
        }
        // A member can fall under several patterns, and be named as well.
        let is_alone = old.pattern_properties.len() == 1
            && old.properties.is_empty()
            && new.properties.is_empty();
        let around = if is_alone {
            around
        } else {
            &Surroundings::unknown()
        };
        for (before, after) in old
            .pattern_properties
            .values()
            .zip(new.pattern_properties.values())
        {
            self.compare(before, after, &place.other_members(), around);
        }
    }

    fn compare_others(&mut self, objects: &Objects<'_, '_>, place: &Place) {
        let &Objects { old, new, around } = objects;
        match (old.others().is_nothing(), new.others().is_nothing()) {
            (false, true) => {
                self.note(
                    place,
                    "`additionalProperties: false` added",
                    Harm::NARROWS,
                    "leave the object open",
                );
            }
            (true, false) => {
                let harm = Harm {
                    backward: false,
                    forward: !objects.may_set_aside(None),
                    full: true,
                };
                self.note(
                    place,
                    "`additionalProperties: false` removed",
                    harm,
                    "name the new properties instead",
                );
            }
            (true, true) => {}
            (false, false) => {
                self.compare(old.others(), new.others(), &place.other_members(), around)
            }
        }
    }
}

impl Objects<'_, '_> {
    /// Whether the old object is closed, and dropping an unknown member (that one, or any) from a
    /// new event cannot make the rest of the old schema fail.
    fn may_set_aside(&self, name: Option<&str>) -> bool {
        let Self { old, around, .. } = self;
        old.others().is_nothing()
            && !old.bounds.contains_key(&Bound::MinProperties)
            && old
                .required
                .iter()
                .all(|name| old.properties.contains_key(name))
            && !around.old_items_are_unique
            && name.map_or(around.old.is_empty(), |name| !around.old.covers(name))
    }
}

/// Whether anything is said of a name that is not among the object's properties. If nothing is,
/// the promises assume that events do not use it.
fn speaks_of(object: &Shape, around: &Mentions<'_>, name: &str) -> bool {
    object.others.is_some() || object.required.contains(name) || around.covers(name)
}

fn falls_under_a_pattern(object: &Shape, name: &str) -> bool {
    object.pattern_properties.keys().any(|pattern| {
        let names = Shape {
            clauses: vec![Clause::Pattern(pattern.clone())],
            ..Shape::default()
        };
        Validator::compile(&names).map_or(true, |it| it.validate(&name.into()).is_empty())
    })
}
