//! Streams and the lambdas that they run. As in EL, a lambda runs only for the items needed.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::Evaluator;
use super::coerce::to_bool;
use crate::filter::EvalError;
use crate::filter::error::EvalResult;
use crate::filter::syntax::{Call, Expr, LambdaMethod, Method};
use crate::filter::value::Value;

/// Streams are lazy, so lambdas can call each other more deeply than they are written.
const MAX_OPEN_LAMBDAS: usize = 64;

#[derive(Debug, Clone)]
pub struct Stream<'a> {
    items: Rc<[Value<'a>]>,
    stages: Vec<Stage<'a>>,
}

/// A `filter` or a `map`.
#[derive(Debug, Clone)]
struct Stage<'a> {
    is_filter: bool,
    body: &'a Expr,
    scope: Scope<'a>,
}

/// The arguments of the lambdas around an expression, the innermost first.
#[derive(Debug, Clone, Default)]
pub struct Scope<'a>(Option<Rc<(Value<'a>, Scope<'a>)>>);

impl<'a> Scope<'a> {
    pub fn with(&self, argument: Value<'a>) -> Self {
        Self(Some(Rc::new((argument, self.clone()))))
    }

    pub(super) fn parameter(&self, distance: usize) -> Value<'a> {
        let mut bindings =
            std::iter::successors(self.0.as_deref(), |(_, outer)| outer.0.as_deref());
        bindings
            .nth(distance)
            .map_or(Value::Null, |(value, _)| value.clone())
    }
}

impl<'a> Stream<'a> {
    pub(super) fn over(items: Rc<[Value<'a>]>) -> Value<'a> {
        let stages = Vec::new();
        Value::Stream(Rc::new(Self { items, stages }))
    }
}

impl<'a> Evaluator<'a, '_> {
    /// `None` if streams have no such method.
    pub(super) fn call_on_stream(
        &self,
        stream: &Stream<'a>,
        method: Method,
    ) -> EvalResult<Option<Value<'a>>> {
        Ok(match method {
            Method::Count => Some(Value::Long(self.collect(stream)?.len() as i64)),
            Method::ToList => Some(self.list(self.collect(stream)?)?),
            _ => None,
        })
    }

    pub(super) fn call_with_lambda(
        &self,
        receiver: &Value<'a>,
        method: LambdaMethod,
        body: &'a Expr,
        scope: &Scope<'a>,
    ) -> EvalResult<Value<'a>> {
        let name = method.name();
        let Value::Stream(stream) = receiver else {
            let found = receiver.describe();
            return Err(EvalError::new(format!(
                "`{name}` needs a stream, not {found}; a list gives one with `.stream()`"
            )));
        };
        if method.is_stage() {
            self.budget.spend(stream.stages.len())?;
            let mut longer = Stream::clone(stream);
            longer.stages.push(Stage {
                is_filter: method == LambdaMethod::Filter,
                body,
                scope: scope.clone(),
            });
            return Ok(Value::Stream(Rc::new(longer)));
        }
        let decisive = method != LambdaMethod::AllMatch;
        let mut was_empty = true;
        let flow = self.run(stream, |item| {
            was_empty = false;
            match self.call_lambda(body, scope, item)? {
                Value::Bool(answer) if answer == decisive => Ok(ControlFlow::Break(())),
                Value::Bool(_) => Ok(ControlFlow::Continue(())),
                other => Err(no_answer(method, &other).at(body.span)),
            }
        })?;
        let answer = flow.is_break() == (method == LambdaMethod::AnyMatch);
        Ok(Value::Verdict { answer, was_empty })
    }

    pub(super) fn call_on_verdict(
        &self,
        answer: bool,
        was_empty: bool,
        call: &Call,
        arguments: &[Value<'a>],
    ) -> EvalResult<Value<'a>> {
        match (call.method, arguments) {
            (Method::OrElse, [fallback]) if was_empty => Ok(fallback.clone()),
            (Method::Get, []) if was_empty => Err(EvalError::new(
                "`get()` has no answer for an empty list; leave it out, or use `orElse(…)`",
            )),
            (Method::OrElse, [_]) | (Method::Get, []) => Ok(Value::Bool(answer)),
            _ => self.call(&Value::Bool(answer), call, arguments),
        }
    }

    pub fn collect(&self, stream: &Stream<'a>) -> EvalResult<Vec<Value<'a>>> {
        let mut items = Vec::new();
        let keep = |item| {
            items.push(item);
            Ok(ControlFlow::Continue(()))
        };
        self.run(stream, keep).map(|_| items)
    }

    /// Hands `consume` each item that comes through all the stages, until it breaks off.
    fn run(
        &self,
        stream: &Stream<'a>,
        mut consume: impl FnMut(Value<'a>) -> EvalResult<ControlFlow<()>>,
    ) -> EvalResult<ControlFlow<()>> {
        'items: for item in stream.items.iter() {
            self.budget.spend(1)?;
            let mut item = item.clone();
            for stage in &stream.stages {
                let answer = self.call_lambda(stage.body, &stage.scope, item.clone())?;
                if !stage.is_filter {
                    item = answer;
                } else if !to_bool(&answer).map_err(|error| error.at(stage.body.span))? {
                    continue 'items;
                }
            }
            if consume(item)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn call_lambda(
        &self,
        body: &'a Expr,
        scope: &Scope<'a>,
        argument: Value<'a>,
    ) -> EvalResult<Value<'a>> {
        let open = self.open_lambdas.get();
        if open == MAX_OPEN_LAMBDAS {
            return Err(EvalError::new(format!(
                "lambdas call each other more than {MAX_OPEN_LAMBDAS} levels deep"
            )));
        }
        self.open_lambdas.set(open + 1);
        let value = self.value(body, &scope.with(argument));
        self.open_lambdas.set(open);
        value
    }
}

fn no_answer(method: LambdaMethod, found: &Value<'_>) -> EvalError {
    EvalError::new(format!(
        "the lambda of `{}` gave {}, not true or false; end it with `== true`",
        method.name(),
        found.describe()
    ))
}
