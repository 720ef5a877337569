//! Lists, sets and maps: making them and looking into them.

use std::rc::Rc;

use super::coerce::{is_not, to_int};
use super::{Evaluator, Scope, Stream};
use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::syntax::{Expr, Method};
use crate::filter::value::{MAX_VALUE_DEPTH, Value, too_deep};

type Entries<'a> = Rc<[(Value<'a>, Value<'a>)]>;

impl<'a> Evaluator<'a, '_> {
    pub(super) fn list(&self, items: Vec<Value<'a>>) -> EvalResult<Value<'a>> {
        self.admit(Value::List(items.into()))
    }

    pub(super) fn set(&self, items: Vec<Value<'a>>) -> EvalResult<Value<'a>> {
        let mut distinct = Vec::new();
        for item in items {
            if self.position(&distinct, &item)?.is_none() {
                distinct.push(item);
            }
        }
        self.admit(Value::Set(distinct.into()))
    }

    pub(super) fn map(
        &self,
        written: &'a [(Expr, Expr)],
        scope: &Scope<'a>,
    ) -> EvalResult<Value<'a>> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (key, value) in written {
            let (key, value) = (self.value(key, scope)?, self.value(value, scope)?);
            if let Some(earlier) = self.position(&keys, &key)? {
                values[earlier] = value;
            } else {
                keys.push(key);
                values.push(value);
            }
        }
        self.admit(Value::Map(keys.into_iter().zip(values).collect()))
    }

    /// Pays for all that a new collection holds, so that none grows too deep or too large to walk.
    fn admit(&self, collection: Value<'a>) -> EvalResult<Value<'a>> {
        self.weigh(&collection, 0)?;
        Ok(collection)
    }

    fn weigh(&self, value: &Value<'a>, depth: usize) -> EvalResult<()> {
        self.budget.spend(1)?;
        match value {
            _ if depth > MAX_VALUE_DEPTH => Err(too_deep()),
            Value::List(items) | Value::Set(items) => {
                items.iter().try_for_each(|it| self.weigh(it, depth + 1))
            }
            Value::Map(entries) => {
                let mut parts = entries.iter().flat_map(|(key, value)| [key, value]);
                parts.try_for_each(|it| self.weigh(it, depth + 1))
            }
            _ => Ok(()),
        }
    }

    /// `receiver[key]`, which is null for whatever a list or a map does not have.
    pub(super) fn member(&self, receiver: &Value<'a>, key: &Value<'a>) -> EvalResult<Value<'a>> {
        let found = match (receiver, key) {
            (Value::Null, _) | (_, Value::Null | Value::Nobody) => None,
            (Value::Map(_) | Value::Object(_), _) => self.look_up(receiver, key)?,
            (Value::List(items), _) => {
                let index = match key {
                    Value::Bool(is_second) => Some(i32::from(*is_second)),
                    Value::Text(text) => self
                        .budget
                        .spend_on_bytes(text.len())
                        .map(|()| text.parse().ok())?,
                    _ => to_int(key).ok(),
                };
                item_at(
                    items,
                    index.ok_or_else(|| is_not(key, "a position in a list"))?,
                )
            }
            _ => {
                let message = format!(
                    "{} has no members, so {} names none",
                    receiver.describe(),
                    key.describe()
                );
                return Err(EvalError::new(message));
            }
        };
        Ok(found.unwrap_or(Value::Null))
    }

    /// `None` if `receiver` has no such method.
    pub(super) fn call_on_collection(
        &self,
        receiver: &Value<'a>,
        method: Method,
        arguments: &[Value<'a>],
    ) -> EvalResult<Option<Value<'a>>> {
        use Value::{List, Map, Object, Set};
        Ok(Some(match (receiver, method, arguments) {
            (List(_) | Set(_) | Map(_) | Object(_), Method::IsEmpty, []) => {
                Value::Bool(self.is_empty(receiver)?)
            }
            (List(items) | Set(items), Method::Size, []) => Value::count(items.len()),
            (List(items) | Set(items), Method::Contains, [item]) => {
                Value::Bool(self.position(items.iter(), item)?.is_some())
            }
            (List(items) | Set(items), Method::Stream, []) => Stream::over(Rc::clone(items)),
            (List(items), Method::IndexOf, [item]) => {
                Value::position(self.position(items.iter(), item)?)
            }
            (List(items), Method::Get, [index]) => {
                let index = self.to_position(index)?;
                item_at(items, index).ok_or_else(|| {
                    let size = items.len();
                    EvalError::new(format!(
                        "a list of {size} has no position {index}; `[{index}]` would give null"
                    ))
                })?
            }
            (Map(_) | Object(_), Method::Size, []) => Value::count(self.entries(receiver)?.len()),
            (Map(_) | Object(_), Method::Get, [key]) => {
                self.look_up(receiver, key)?.unwrap_or(Value::Null)
            }
            (Map(_) | Object(_), Method::ContainsKey, [key]) => {
                Value::Bool(self.look_up(receiver, key)?.is_some())
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn to_position(&self, value: &Value<'a>) -> EvalResult<i32> {
        if let Value::Text(text) = value {
            self.budget.spend_on_bytes(text.len())?;
        }
        to_int(value)
    }

    pub(super) fn is_empty(&self, value: &Value<'a>) -> EvalResult<bool> {
        Ok(match value {
            Value::Null | Value::Nobody => true,
            Value::Text(text) => text.is_empty(),
            Value::List(items) | Value::Set(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            Value::Object(object) => object.is_empty()?,
            _ => false,
        })
    }

    /// Those of a map or an object; any other value has none.
    pub(super) fn entries(&self, map: &Value<'a>) -> EvalResult<Entries<'a>> {
        match map {
            Value::Map(entries) => Ok(Rc::clone(entries)),
            Value::Object(object) => {
                let (entries, bytes_read) = object.entries()?;
                self.budget.spend(entries.len())?;
                self.budget.spend_on_bytes(bytes_read)?;
                Ok(entries.into())
            }
            _ => Ok(Rc::default()),
        }
    }

    pub(super) fn look_up(
        &self,
        map: &Value<'a>,
        key: &Value<'a>,
    ) -> EvalResult<Option<Value<'a>>> {
        match (map, key) {
            (Value::Object(object), Value::Text(name)) => {
                let (found, bytes_read) = object.member(name)?;
                self.budget.spend_on_bytes(bytes_read)?;
                Ok(found)
            }
            (Value::Map(entries), _) => {
                let position = self.position(entries.iter().map(|(key, _)| key), key)?;
                Ok(position.map(|it| entries[it].1.clone()))
            }
            _ => Ok(None),
        }
    }
}

fn item_at<'a>(items: &[Value<'a>], index: i32) -> Option<Value<'a>> {
    items.get(usize::try_from(index).ok()?).cloned()
}
