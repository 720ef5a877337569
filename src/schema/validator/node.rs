//! Runs one subschema's valico validators, and words and places what they reject.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use valico::common::error::ValicoError;
use valico::json_schema::validators::{self, BoxedValidator};
use valico::json_schema::{Scope, ValidationState, errors};

use crate::schema::Place;

#[derive(Clone)]
pub struct Node(pub Arc<[Rule]>);

/// One of valico's validators, with our words for it: its own leave out the allowed values.
pub struct Rule {
    pub validator: BoxedValidator,
    pub message: String,
}

impl Node {
    /// Adds what is wrong with `value` to `state`. `step` is its name or index within its parent.
    pub fn run(
        &self,
        value: &Value,
        step: Option<&str>,
        scope: &Scope,
        state: &mut ValidationState,
    ) {
        for rule in self.0.iter() {
            // Only `unevaluated*` reads the state so far.
            let result = rule.validator.validate(value, "", scope, state);
            if result.is_strictly_valid() {
                continue;
            }
            state.missing.extend(result.missing);
            for error in result.errors {
                let mut violation = Violation::of(error, Some(&rule.message));
                violation.steps.extend(step.map(str::to_owned));
                state.errors.push(Box::new(violation));
            }
        }
    }
}

impl validators::Validator for Node {
    /// `path` is `/name` or `/index` within the parent, or empty for the parent's own value.
    fn validate(
        &self,
        value: &Value,
        path: &str,
        scope: &Scope,
        _: &ValidationState,
    ) -> ValidationState {
        let mut state = ValidationState::new();
        self.run(value, path.strip_prefix('/'), scope, &mut state);
        state
    }
}

/// An error on its way up, gathering its path.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Violation {
    /// Names and indexes, innermost first.
    steps: Vec<String>,
    message: String,
}

impl Violation {
    pub fn of(error: Box<dyn ValicoError>, message: Option<&str>) -> Self {
        let error = match error.downcast::<Self>() {
            Ok(from_below) => return *from_below,
            Err(error) => error,
        };
        let member = match error.downcast_ref::<errors::Properties>() {
            Some(unlisted) => (unlisted.detail.strip_prefix("Additional property '"))
                .and_then(|rest| rest.strip_suffix("' is not allowed")),
            None => error.get_path().strip_prefix('/'),
        };
        Self {
            steps: member.map(str::to_owned).into_iter().collect(),
            message: message.unwrap_or(error.get_title()).to_owned(),
        }
    }

    /// Only the value itself tells an index from a member that is named by a number.
    pub fn describe(&self, root: &Value) -> String {
        let mut place = Place::root();
        let mut value = root;
        for step in self.steps.iter().rev() {
            (place, value) = match step.parse::<usize>() {
                Ok(index) if value.is_array() => (place.item(index), &value[index]),
                _ => (place.member(step), &value[step]),
            };
        }
        format!("{place}: {}", self.message)
    }
}

impl ValicoError for Violation {
    fn get_code(&self) -> &str {
        "violation"
    }

    fn get_path(&self) -> &str {
        ""
    }

    fn get_title(&self) -> &str {
        &self.message
    }
}
