//! The refusal of one member of something that a person wrote.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct InvalidField {
    /// Its path, such as `routing[0].url`.
    pub field: String,
    /// What is wrong, and the fix.
    pub problem: String,
}

impl InvalidField {
    pub fn new(field: impl Into<String>, problem: impl ToString) -> Self {
        Self {
            field: field.into(),
            problem: problem.to_string(),
        }
    }

    /// A problem of an object as a whole, which [`Self::within`] will name.
    pub fn whole(problem: impl ToString) -> Self {
        Self::new("", problem)
    }

    /// Refuses `field` with `problem` unless `holds`.
    pub fn unless(holds: bool, field: &str, problem: impl ToString) -> Result<(), Self> {
        holds.then_some(()).ok_or_else(|| Self::new(field, problem))
    }

    /// The same refusal, seen from the object that has this one as its member `parent`.
    pub fn within(self, parent: impl std::fmt::Display) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self::new(format!("{parent}{dot}{}", self.field), self.problem)
    }
}
