//! Comparison, arithmetic and concatenation.

use std::cmp::Ordering;

use super::Evaluator;
use super::coerce::{is_fractional, is_not, to_bool, to_double, to_long};
use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::syntax::{Arithmetic, Comparison};
use crate::filter::value::Value;

/// The type that EL converts both sides of a comparison to: the first of these that either has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Common {
    Double,
    Long,
    Bool,
    Text,
    Collection,
}

impl Common {
    fn of(left: &Value<'_>, right: &Value<'_>) -> Self {
        let of_one = |value: &Value<'_>| match value {
            Value::Double(_) => Self::Double,
            Value::Long(_) | Value::Int(_) => Self::Long,
            Value::Bool(_) => Self::Bool,
            Value::Text(_) => Self::Text,
            _ => Self::Collection,
        };
        of_one(left).min(of_one(right))
    }
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> EvalResult<bool> {
        let is_wanted = match comparison {
            Comparison::Equal => return self.is_equal(left, right),
            Comparison::NotEqual => return self.is_equal(left, right).map(|it| !it),
            Comparison::Less => Ordering::is_lt,
            Comparison::LessOrEqual => Ordering::is_le,
            Comparison::Greater => Ordering::is_gt,
            Comparison::GreaterOrEqual => Ordering::is_ge,
        };
        Ok(self.order(left, right)?.is_some_and(is_wanted))
    }

    fn is_equal(&self, left: &Value<'a>, right: &Value<'a>) -> EvalResult<bool> {
        if let (Value::Text(_), Value::Text(_))
        | (Value::Null | Value::Nobody, _)
        | (_, Value::Null | Value::Nobody) = (left, right)
        {
            return self.is_same(left, right);
        }
        self.spend_on_texts(left, right)?;
        Ok(match Common::of(left, right) {
            Common::Double => order_doubles(to_double(left)?, to_double(right)?).is_eq(),
            Common::Long => to_long(left)? == to_long(right)?,
            Common::Bool => to_bool(left)? == to_bool(right)?,
            Common::Text => *self.to_text(left)? == *self.to_text(right)?,
            Common::Collection => self.is_same(left, right)?,
        })
    }

    /// `None` if just one side is null.
    fn order(&self, left: &Value<'a>, right: &Value<'a>) -> EvalResult<Option<Ordering>> {
        if self.is_equal(left, right)? {
            return Ok(Some(Ordering::Equal));
        }
        Ok(Some(match (left, right, Common::of(left, right)) {
            (Value::Null | Value::Nobody, ..) | (_, Value::Null | Value::Nobody, _) => {
                return Ok(None);
            }
            (.., Common::Double) => order_doubles(to_double(left)?, to_double(right)?),
            (.., Common::Long) => to_long(left)?.cmp(&to_long(right)?),
            (Value::Bool(left), Value::Bool(right), _) => left.cmp(right),
            (.., Common::Bool | Common::Text) => {
                let (left, right) = (self.to_text(left)?, self.to_text(right)?);
                left.encode_utf16().cmp(right.encode_utf16())
            }
            (.., Common::Collection) => {
                return Err(EvalError::new(format!(
                    "{} and {} have no order",
                    left.describe(),
                    right.describe()
                )));
            }
        }))
    }

    pub(super) fn concatenate(&self, left: &Value<'a>, right: &Value<'a>) -> EvalResult<Value<'a>> {
        if let (Value::Nobody, _) | (_, Value::Nobody) = (left, right) {
            return Ok(Value::Nobody);
        }
        let (left, right) = (self.to_text(left)?, self.to_text(right)?);
        self.budget.spend_on_bytes(left.len() + right.len())?;
        Ok(Value::from([&*left, &*right].concat()))
    }

    pub(super) fn calculate(
        &self,
        operation: Arithmetic,
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> EvalResult<Value<'a>> {
        if let (Value::Null, Value::Null) = (left, right) {
            return Ok(Value::Long(0));
        }
        self.spend_on_texts(left, right)?;
        let is_whole = !is_fractional(left) && !is_fractional(right);
        let whole = || Ok::<_, EvalError>((to_long(left)?, to_long(right)?));
        let fractional = || Ok::<_, EvalError>((to_double(left)?, to_double(right)?));
        match operation {
            Arithmetic::Add if is_whole => whole().map(|(a, b)| Value::Long(a.wrapping_add(b))),
            Arithmetic::Subtract if is_whole => {
                whole().map(|(a, b)| Value::Long(a.wrapping_sub(b)))
            }
            Arithmetic::Multiply if is_whole => {
                whole().map(|(a, b)| Value::Long(a.wrapping_mul(b)))
            }
            Arithmetic::Remainder if is_whole => match whole()? {
                (_, 0) => Err(EvalError::new("a division by zero has no remainder")),
                (a, b) => Ok(Value::Long(a.wrapping_rem(b))),
            },
            Arithmetic::Add => fractional().map(|(a, b)| Value::Double(a + b)),
            Arithmetic::Subtract => fractional().map(|(a, b)| Value::Double(a - b)),
            Arithmetic::Multiply => fractional().map(|(a, b)| Value::Double(a * b)),
            Arithmetic::Divide => fractional().map(|(a, b)| Value::Double(a / b)),
            Arithmetic::Remainder => fractional().map(|(a, b)| Value::Double(a % b)),
        }
    }

    pub(super) fn negate(&self, value: &Value<'a>) -> EvalResult<Value<'a>> {
        self.spend_on_texts(value, &Value::Null)?;
        match value {
            Value::Int(number) => Ok(Value::Int(number.wrapping_neg())),
            Value::Text(text) if text.is_empty() => Err(is_not(value, "a number")),
            _ if is_fractional(value) => Ok(Value::Double(-to_double(value)?)),
            _ => Ok(Value::Long(to_long(value)?.wrapping_neg())),
        }
    }

    /// Pays for reading either side as a number.
    fn spend_on_texts(&self, left: &Value<'a>, right: &Value<'a>) -> EvalResult<()> {
        let bytes = |value: &Value<'_>| {
            if let Value::Text(text) = value {
                text.len()
            } else {
                0
            }
        };
        self.budget.spend_on_bytes(bytes(left) + bytes(right))
    }
}

/// Java's order: -0.0 comes before 0.0, and NaN equals itself and comes last.
pub fn order_doubles(left: f64, right: f64) -> Ordering {
    match (left.is_nan(), right.is_nan()) {
        (false, false) => left.total_cmp(&right),
        (left, right) => left.cmp(&right),
    }
}
