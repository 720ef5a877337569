//! One difference between two versions, and the modes that it breaks.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::schema::Place;

#[derive(Debug, Clone)]
pub struct Change {
    pub place: Place,
    pub description: String,
    /// What to do instead, such as "make it optional".
    pub(in crate::schema) remedy: &'static str,
    /// It keeps every mode, but a reader of the old version may still be surprised.
    pub is_warning: bool,
    pub(super) harm: Harm,
}

impl Change {
    pub fn breaks(&self, mode: Mode) -> bool {
        match mode {
            Mode::Backward => self.harm.backward,
            Mode::Forward => self.harm.forward,
            Mode::Full => self.harm.breaks_a_direction() || self.harm.full,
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
    const PROMISES: [Self; 3] = [Self::Backward, Self::Forward, Self::Full];

    /// The promises that none of the changes breaks.
    pub fn kept_by(changes: &[Change]) -> Vec<Self> {
        let is_kept = |mode: &Self| !changes.iter().any(|change| change.breaks(*mode));
        Self::PROMISES.into_iter().filter(is_kept).collect()
    }
}

/// The promises that a change breaks. Either direction also breaks `FULL`.
#[derive(Debug, Clone, Copy)]
pub struct Harm {
    pub backward: bool,
    pub forward: bool,
    /// Set where `FULL` breaks although both directions may hold.
    pub full: bool,
}

impl Harm {
    pub const NONE: Self = Self::directions(false, false);
    pub const NARROWS: Self = Self::directions(true, false);
    pub const WIDENS: Self = Self::directions(false, true);
    pub const BOTH: Self = Self::directions(true, true);

    pub const fn directions(backward: bool, forward: bool) -> Self {
        Self {
            backward,
            forward,
            full: false,
        }
    }

    pub fn breaks_a_direction(self) -> bool {
        self.backward || self.forward
    }
}
