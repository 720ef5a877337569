//! Which of valico's validators stands for each constraint, and what to say when it rejects.

use std::collections::{HashMap, HashSet};

use serde_json::{Number, Value};
use url::Url;
use valico::json_schema::validators::dependencies::DepKind;
use valico::json_schema::validators::type_::TypeKind;
use valico::json_schema::validators::{self as valico_rule, items, properties};
use valico::json_schema::{Scope, ValidationState};

use super::members::Members;
use super::node::Rule;
use super::{Compiler, pattern};
use crate::schema::fault::list;
use crate::schema::shape::{Bound, Clause, Types, canonical};
use crate::schema::{Place, Problem, Shape};

impl<'a> Compiler<'a> {
    pub(super) fn rules(&mut self, shape: &'a Shape, place: &Place) -> Result<Vec<Rule>, Problem> {
        let mut rules = Vec::new();
        match &shape.values {
            _ if shape.is_nothing() => rules.push(types_rule(shape.types, "is not allowed")),
            // The values imply the type.
            Some(values) => rules.push(values_rule(values)),
            None if shape.types == Types::ALL => {}
            None => rules.push(types_rule(
                shape.types,
                format!("must be of type {}", shape.types),
            )),
        }
        rules.extend(
            shape
                .bounds
                .iter()
                .map(|(bound, limit)| bound_rule(*bound, limit)),
        );
        if !shape.required.is_empty() {
            let items = shape.required.iter().cloned().collect();
            rules.push(rule(valico_rule::Required { items }, "is required"));
        }
        if shape.describes_members() {
            rules.push(self.members_rule(shape, place)?);
        }
        if shape.describes_items() {
            rules.push(self.items_rule(shape, place)?);
        }
        for clause in &shape.clauses {
            rules.extend(self.clause_rule(clause, place)?);
        }
        Ok(rules)
    }

    fn members_rule(&mut self, shape: &'a Shape, place: &Place) -> Result<Rule, Problem> {
        let (mut urls, mut named) = (HashMap::new(), HashMap::new());
        for (name, member) in &shape.properties {
            let (url, node) = self.register(member, &place.member(name))?;
            urls.insert(name.clone(), url);
            named.insert(name.clone(), node);
        }
        let mut patterns = Vec::new();
        for (source, member) in &shape.pattern_properties {
            patterns.push((
                pattern::compile(source, place)?,
                self.compile(member, &place.other_members())?,
            ));
        }
        let additional = match shape.others.as_deref() {
            None => properties::AdditionalKind::Unspecified,
            Some(others) if others.is_nothing() => properties::AdditionalKind::Boolean(false),
            Some(others) => {
                properties::AdditionalKind::Schema(self.compile(others, &place.other_members())?)
            }
        };
        let properties = valico_rule::Properties {
            properties: urls,
            additional,
            patterns,
        };
        Ok(rule(Members { properties, named }, "is not allowed"))
    }

    fn items_rule(&mut self, shape: &'a Shape, place: &Place) -> Result<Rule, Problem> {
        let place = place.items();
        let each = self.compile(shape.items(), &place)?;
        let (items, additional) = if shape.tuple.is_empty() {
            (items::ItemsKind::Schema(each), None)
        } else {
            let leading = self.compile_each(&shape.tuple, &place)?;
            (
                items::ItemsKind::Array(leading),
                Some(items::AdditionalKind::Schema(each)),
            )
        };
        Ok(rule(
            valico_rule::Items {
                items: Some(items),
                additional,
            },
            "has items that are not allowed",
        ))
    }

    fn clause_rule(&mut self, clause: &'a Clause, place: &Place) -> Result<Option<Rule>, Problem> {
        Ok(Some(match clause {
            Clause::Format(_) => return Ok(None),
            Clause::Pattern(source) => {
                let regex = pattern::compile(source, place)?;
                rule(
                    valico_rule::Pattern { regex },
                    format!("must match {source}"),
                )
            }
            Clause::MultipleOf(factor) => multiple_rule(*factor),
            Clause::UniqueItems => unique_rule(),
            Clause::Contains { shape, min, max } => {
                let url = self.compile(shape, &place.items())?;
                let at_most = max
                    .map(|max| format!(" and at most {max}"))
                    .unwrap_or_default();
                rule(
                    valico_rule::Contains {
                        url,
                        min_contains: *min,
                        max_contains: *max,
                    },
                    format!(
                        "must have at least {}{at_most} of the items that `contains` describes",
                        min.unwrap_or(1)
                    ),
                )
            }
            Clause::PropertyNames(names) => {
                let url = self.compile(names, place)?;
                rule(
                    valico_rule::PropertyNames { url },
                    "has a name that is not allowed",
                )
            }
            Clause::DependentRequired(name, needed) => {
                dependency_rule(name, DepKind::Property(needed.iter().cloned().collect()))
            }
            Clause::DependentSchema(name, shape) => {
                dependency_rule(name, DepKind::Schema(self.compile(shape, place)?))
            }
            Clause::AllOf(part) => rule(
                valico_rule::Ref {
                    url: self.compile(part, place)?,
                },
                "must match all of `allOf`",
            ),
            Clause::AnyOf(branches) => {
                let schemes = self.compile_each(branches, place)?;
                rule(
                    valico_rule::AnyOf { schemes },
                    "must match at least one choice of `anyOf`",
                )
            }
            Clause::OneOf(branches) => {
                let schemes = self.compile_each(branches, place)?;
                rule(
                    valico_rule::OneOf { schemes },
                    "must match exactly one choice of `oneOf`",
                )
            }
            Clause::Not(shape) => rule(
                valico_rule::Not {
                    url: self.compile(shape, place)?,
                },
                "must not match the schema under `not`",
            ),
            Clause::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let validator = valico_rule::Conditional {
                    if_: self.compile(condition, place)?,
                    then_: Some(self.compile(then, place)?),
                    else_: Some(self.compile(otherwise, place)?),
                };
                rule(validator, "must match `then` or `else`")
            }
        }))
    }

    fn compile_each(&mut self, shapes: &'a [Shape], place: &Place) -> Result<Vec<Url>, Problem> {
        shapes
            .iter()
            .map(|shape| self.compile(shape, place))
            .collect()
    }
}

fn rule(
    validator: impl valico_rule::Validator + Send + Sync + 'static,
    message: impl Into<String>,
) -> Rule {
    Rule {
        validator: Box::new(validator),
        message: message.into(),
    }
}

fn types_rule(types: Types, message: impl Into<String>) -> Rule {
    let item = TypeKind::Set(types.names().filter_map(|name| name.parse().ok()).collect());
    rule(valico_rule::Type { item }, message)
}

fn values_rule(values: &[Value]) -> Rule {
    let message = match values {
        [only] => format!("must be {only}"),
        _ => format!("must be one of {}", list(values)),
    };
    let validator = valico_rule::Enum {
        items: values.to_vec(),
    };
    if values
        .iter()
        .any(|value| value.is_array() || value.is_object())
    {
        rule(by_value(validator), message)
    } else {
        rule(validator, message)
    }
}

fn bound_rule(bound: Bound, limit: &Number) -> Rule {
    let number = limit.as_f64().unwrap_or_default();
    let length = limit.as_u64().unwrap_or_default();
    match bound {
        Bound::Minimum => rule(
            valico_rule::Minimum { number },
            format!("must be at least {limit}"),
        ),
        Bound::Maximum => rule(
            valico_rule::Maximum { number },
            format!("must be at most {limit}"),
        ),
        Bound::ExclusiveMinimum => rule(
            valico_rule::ExclusiveMinimum { number },
            format!("must be more than {limit}"),
        ),
        Bound::ExclusiveMaximum => rule(
            valico_rule::ExclusiveMaximum { number },
            format!("must be less than {limit}"),
        ),
        Bound::MinLength => rule(
            valico_rule::MinLength { length },
            format!("must have at least {limit} characters"),
        ),
        Bound::MaxLength => rule(
            valico_rule::MaxLength { length },
            format!("must have at most {limit} characters"),
        ),
        Bound::MinItems => rule(
            valico_rule::MinItems { length },
            format!("must have at least {limit} items"),
        ),
        Bound::MaxItems => rule(
            valico_rule::MaxItems { length },
            format!("must have at most {limit} items"),
        ),
        Bound::MinProperties => rule(
            valico_rule::MinProperties { length },
            format!("must have at least {limit} members"),
        ),
        Bound::MaxProperties => rule(
            valico_rule::MaxProperties { length },
            format!("must have at most {limit} members"),
        ),
    }
}

/// valico takes any negative fraction for a multiple, so fractions are turned away first.
fn multiple_rule(factor: u64) -> Rule {
    let whole = types_rule(Types::ALL_BUT_FRACTIONS, "").validator;
    let multiple = valico_rule::MultipleOf {
        number: factor as f64,
    };
    let both = move |value: &Value, path: &str, scope: &Scope, previous: &ValidationState| {
        let state = whole.validate(value, path, scope, previous);
        if state.is_valid() {
            valico_rule::Validator::validate(&multiple, value, path, scope, previous)
        } else {
            state
        }
    };
    rule(both, format!("must be a multiple of {factor}"))
}

/// valico compares every item with every other, so it is shown only a pair that hashing has found.
fn unique_rule() -> Rule {
    let unique = |value: &Value, path: &str, scope: &Scope, previous: &ValidationState| {
        let (mut items, mut seen) = (value.as_array().into_iter().flatten(), HashSet::new());
        let repeated = items.find_map(|it| seen.replace(canonical(it)));
        let pair = Value::from_iter(repeated.iter().chain(&repeated).cloned());
        valico_rule::Validator::validate(&valico_rule::UniqueItems, &pair, path, scope, previous)
    };
    rule(unique, "must not repeat an item")
}

fn dependency_rule(name: &str, needs: DepKind) -> Rule {
    let items = vec![(name.to_owned(), needs)];
    rule(
        valico_rule::Dependencies { items },
        format!("is required beside {name:?}"),
    )
}

/// Inside arrays and objects valico compares numbers by their spelling.
fn by_value(
    validator: impl valico_rule::Validator + Send + Sync + 'static,
) -> impl valico_rule::Validator + Send + Sync + 'static {
    move |value: &Value, path: &str, scope: &Scope, previous: &ValidationState| {
        validator.validate(&canonical(value), path, scope, previous)
    }
}
