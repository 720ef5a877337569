//! Lists the changes between two versions of a schema, and the promises that each breaks.
//!
//! The checker is sound, not complete: what it cannot prove harmless counts as breaking.
//! `docs/schemas.md` says what the promises assume about members that a schema does not name.

mod constraints;
mod members;
mod mentions;
mod wording;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::shape::Types;
use super::{Place, Shape, Standalone};
use mentions::Surroundings;

/// What a version promises about an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
#[schema(as = CompatibilityMode)]
pub enum Mode {
    /// The new schema accepts every old event.
    Backward,
    /// The old schema accepts every new event, members that it does not know aside.
    Forward,
    /// Both, and no property is removed, renamed or retyped.
    Full,
    None,
}

impl Mode {
    pub const PROMISES: [Self; 3] = [Self::Backward, Self::Forward, Self::Full];
}

#[derive(Debug, Clone)]
pub struct Change {
    pub place: Place,
    pub description: String,
    /// What to do instead, such as "make it optional".
    pub remedy: &'static str,
    /// It keeps every mode, but a reader of the old version may still be surprised.
    pub is_warning: bool,
    harm: Harm,
}

pub fn changes(old: &Standalone, new: &Standalone) -> Vec<Change> {
    let mut found = Changes::default();
    found.compare(
        &old.shape,
        &new.shape,
        &Place::root(),
        &Surroundings::default(),
    );
    found.compare_wording(&old.json, &new.json, &Place::root());
    found.0
}

impl Change {
    pub fn breaks(&self, mode: Mode) -> bool {
        match mode {
            Mode::Backward => self.harm.backward,
            Mode::Forward => self.harm.forward,
            Mode::Full => self.harm.backward || self.harm.forward || self.harm.full,
            Mode::None => false,
        }
    }

    pub fn broken_modes(&self) -> Vec<Mode> {
        Mode::PROMISES
            .into_iter()
            .filter(|mode| self.breaks(*mode))
            .collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.description)
    }
}

/// The promises that a change breaks. Either direction also breaks `FULL`.
#[derive(Debug, Clone, Copy)]
struct Harm {
    backward: bool,
    forward: bool,
    full: bool,
}

impl Harm {
    const NONE: Self = Self::directions(false, false);
    const NARROWS: Self = Self::directions(true, false);
    const WIDENS: Self = Self::directions(false, true);
    const BOTH: Self = Self::directions(true, true);

    const fn directions(backward: bool, forward: bool) -> Self {
        Self {
            backward,
            forward,
            full: false,
        }
    }
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn compare<'a>(
        &mut self,
        old: &'a Shape,
        new: &'a Shape,
        place: &Place,
        around: &Surroundings<'a>,
    ) {
        if old == new {
            return;
        }
        self.compare_types(old, new, place);
        // A type that only one side allows is settled by now, whatever else is said about it.
        let shared = old.types & new.types;
        if shared == Types::NONE {
            return;
        }
        self.compare_values(old, new, place);
        self.compare_bounds(old, new, shared, place);
        self.compare_clauses(old, new, shared, place);

        let around = around.within(old, new);
        if shared.contains(Types::OBJECT) {
            self.compare_members(old, new, place, &around);
        }
        if shared.contains(Types::ARRAY) {
            for index in 0..old.tuple.len().max(new.tuple.len()) {
                let [old, new] = [old, new].map(|it| it.tuple.get(index).unwrap_or(it.items()));
                self.compare(old, new, &place.item(index), &around);
            }
            self.compare(old.items(), new.items(), &place.items(), &around);
        }
    }

    /// The directions that break if `new` takes the place of `old`.
    fn harm_between<'a>(old: &'a Shape, new: &'a Shape, around: &Surroundings<'a>) -> Harm {
        let mut found = Self::default();
        found.compare(old, new, &Place::root(), around);
        Harm::directions(
            found.0.iter().any(|it| it.harm.backward),
            found.0.iter().any(|it| it.harm.forward || it.is_warning),
        )
    }

    fn note(
        &mut self,
        place: &Place,
        description: impl Into<String>,
        harm: Harm,
        remedy: &'static str,
    ) -> &mut Change {
        self.0.push_mut(Change {
            place: place.clone(),
            description: description.into(),
            remedy,
            is_warning: false,
            harm,
        })
    }

    fn cannot_tell(&mut self, place: &Place, what: &str, harm: Harm) {
        let description = format!("{what}, and the checker cannot tell whether that is safe");
        self.note(place, description, harm, "undo it");
    }
}
