//! The methods of strings. As in Java, lengths and positions count UTF-16 units.

use super::Evaluator;
use super::coerce::trim;
use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::pattern::{MAX_WEIGHT, Pattern};
use crate::filter::syntax::{Call, Method};
use crate::filter::value::Value;

/// Compiling a pattern that is not written out in the filter, and each unit of its weight.
const STEPS_TO_COMPILE: usize = 50_000;
const STEPS_FOR_WEIGHT: usize = 1_500;

impl<'a> Evaluator<'a, '_> {
    /// `None` if strings have no such method, or none for these arguments.
    pub(super) fn call_on_text(
        &self,
        text: &str,
        call: &Call,
        arguments: &[Value<'a>],
    ) -> EvalResult<Option<Value<'a>>> {
        self.budget.spend_on_bytes(text.len())?;
        Ok(Some(match (call.method, arguments) {
            (Method::StartsWith, [prefix]) => {
                Value::Bool(text.starts_with(&*self.to_text(prefix)?))
            }
            (Method::StartsWith, [prefix, from]) => {
                let (prefix, from) = (self.to_text(prefix)?, self.to_position(from)?);
                let rest = usize::try_from(from)
                    .ok()
                    .and_then(|from| from_unit(text, from));
                Value::Bool(rest.is_some_and(|rest| rest.starts_with(&*prefix)))
            }
            (Method::EndsWith, [suffix]) => Value::Bool(text.ends_with(&*self.to_text(suffix)?)),
            (Method::Contains, [Value::Text(part)]) => Value::Bool(text.contains(&**part)),
            (Method::EqualsIgnoreCase, [other]) => Value::Bool(
                text.chars()
                    .map(fold_case)
                    .eq(self.to_text(other)?.chars().map(fold_case)),
            ),
            (Method::ToLowerCase, []) => Value::from(text.to_lowercase()),
            (Method::ToUpperCase, []) => Value::from(text.to_uppercase()),
            (Method::Trim, []) => Value::from(trim(text).to_owned()),
            (Method::Length, []) => Value::count(unit_count(text)),
            (Method::IsEmpty, []) => Value::Bool(text.is_empty()),
            (Method::IndexOf, [Value::Null, ..]) => return Ok(None),
            (Method::IndexOf, [part]) => self.index_of(text, part, 0)?,
            (Method::IndexOf, [part, from]) => {
                self.index_of(text, part, self.to_position(from)?)?
            }
            (Method::Substring, [start]) => substring(text, self.to_position(start)?, None)?,
            (Method::Substring, [start, end]) => {
                substring(text, self.to_position(start)?, Some(self.to_position(end)?))?
            }
            (Method::Matches, [pattern]) => {
                Value::Bool(self.matches(text, call.pattern.as_ref(), pattern)?)
            }
            _ => return Ok(None),
        }))
    }

    fn index_of(&self, text: &str, part: &Value<'a>, from: i32) -> EvalResult<Value<'a>> {
        let part = match part {
            // Java takes a number for the code of a character.
            Value::Long(_) | Value::Int(_) | Value::Double(_) => {
                match u32::try_from(self.to_position(part)?)
                    .ok()
                    .and_then(char::from_u32)
                {
                    Some(character) => character.to_string(),
                    None => return Ok(Value::position(None)),
                }
            }
            _ => String::from(&*self.to_text(part)?),
        };
        self.budget.spend_on_bytes(part.len())?;
        let rest = from_unit(text, usize::try_from(from).unwrap_or(0)).unwrap_or("");
        let found = rest
            .find(&part)
            .map(|offset| text.len() - rest.len() + offset);
        Ok(Value::position(
            found.map(|offset| unit_count(&text[..offset])),
        ))
    }

    fn matches(
        &self,
        text: &str,
        compiled: Option<&Pattern>,
        source: &Value<'a>,
    ) -> EvalResult<bool> {
        let Some(pattern) = compiled else {
            let compiled = Pattern::compile(&self.to_text(source)?, MAX_WEIGHT);
            let weight = compiled.as_ref().map_or(MAX_WEIGHT, Pattern::weight);
            self.budget
                .spend(STEPS_TO_COMPILE + weight * STEPS_FOR_WEIGHT)?;
            let pattern = compiled.map_err(|error| EvalError::new(error.to_string()))?;
            return self.matches(text, Some(&pattern), source);
        };
        self.budget.spend(pattern.steps_to_match(text))?;
        Ok(pattern.matches(text))
    }
}

/// A call on or with an unknown `me`: nothing is found, and text made from it is unknown too.
pub fn call_with_nobody(method: Method) -> Value<'static> {
    match method {
        Method::IsEmpty => Value::Bool(true),
        Method::Length => Value::count(0),
        Method::IndexOf => Value::position(None),
        _ if method.is_comparison() => Value::Bool(false),
        _ => Value::Nobody,
    }
}

fn unit_count(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

/// The characters that start at or after `position`; `None` if that is past the end.
fn from_unit(text: &str, position: usize) -> Option<&str> {
    let mut rest = text.chars();
    let mut passed = 0;
    while passed < position {
        passed += rest.next()?.len_utf16();
    }
    Some(rest.as_str())
}

fn substring(text: &str, start: i32, end: Option<i32>) -> EvalResult<Value<'static>> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let length = units.len();
    let end = end.map_or(length as i64, i64::from);
    let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
    match range.and_then(|(start, end)| units.get(start..end)) {
        Some(part) => Ok(Value::from(String::from_utf16_lossy(part))),
        None => Err(EvalError::new(format!(
            "a string of length {length} has no part from {start} to {end}"
        ))),
    }
}

/// Java compares character by character, so `ß` is not `SS`.
fn fold_case(character: char) -> char {
    let mut upper = character.to_uppercase();
    let upper = if upper.len() == 1 { upper.next() } else { None };
    upper
        .unwrap_or(character)
        .to_lowercase()
        .next()
        .unwrap_or(character)
}
