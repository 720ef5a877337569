//! Java's `equals`, by which collections also find their items and keys.

use super::Evaluator;
use super::operators::order_doubles;
use crate::filter::error::EvalResult;
use crate::filter::value::{MAX_VALUE_DEPTH, Value, too_deep};

impl<'a> Evaluator<'a, '_> {
    /// Unlike `==`, it converts nothing.
    #[inline]
    pub(super) fn is_same(&self, left: &Value<'a>, right: &Value<'a>) -> EvalResult<bool> {
        self.is_same_within(left, right, 0)
    }

    fn is_same_within(
        &self,
        left: &Value<'a>,
        right: &Value<'a>,
        depth: usize,
    ) -> EvalResult<bool> {
        self.budget.spend(1)?;
        Ok(match (left, right) {
            (Value::Text(left), Value::Text(right)) => {
                self.budget.spend_on_bytes(left.len().min(right.len()))?;
                **left == **right
            }
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Long(left), Value::Long(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Double(left), Value::Double(right)) => order_doubles(*left, *right).is_eq(),
            _ => return self.hold_the_same(left, right, depth + 1),
        })
    }

    fn hold_the_same(&self, left: &Value<'a>, right: &Value<'a>, depth: usize) -> EvalResult<bool> {
        match (left, right) {
            _ if depth > MAX_VALUE_DEPTH => Err(too_deep()),
            (Value::List(left), Value::List(right)) if left.len() == right.len() => {
                all(left.iter().zip(right.iter()), |(left, right)| {
                    self.is_same_within(left, right, depth)
                })
            }
            (Value::Set(left), Value::Set(right)) if left.len() == right.len() => {
                all(left.iter(), |item| {
                    Ok(self.position(right.iter(), item)?.is_some())
                })
            }
            (Value::Map(_) | Value::Object(_), Value::Map(_) | Value::Object(_)) => {
                let entries = self.entries(left)?;
                let is_in_right =
                    |(key, value): &(Value<'a>, Value<'a>)| match self.look_up(right, key)? {
                        Some(other) => self.is_same_within(value, &other, depth),
                        None => Ok(false),
                    };
                Ok(
                    entries.len() == self.entries(right)?.len()
                        && all(entries.iter(), is_in_right)?,
                )
            }
            _ => Ok(false),
        }
    }

    pub(super) fn position<'item>(
        &self,
        items: impl IntoIterator<Item = &'item Value<'a>>,
        wanted: &Value<'a>,
    ) -> EvalResult<Option<usize>>
    where
        'a: 'item,
    {
        for (position, item) in items.into_iter().enumerate() {
            if self.is_same(item, wanted)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

fn all<T>(
    items: impl Iterator<Item = T>,
    holds: impl Fn(T) -> EvalResult<bool>,
) -> EvalResult<bool> {
    for item in items {
        if !holds(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}
