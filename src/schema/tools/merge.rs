//! Merges `allOf`s as jsonschema-tools does. Above all, a part with `additionalProperties: false`
//! does not shut out the properties of the other parts: that is how a fragment is extended.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value, json};

use crate::schema::keywords;
use crate::schema::shape::Bound;
use crate::schema::{Place, Problem};

/// Unions multiply when they are merged.
const MAX_STEPS: usize = 100_000;

type Schema = Map<String, Value>;

pub fn merge_all_of(schema: &Value) -> Result<Value, Problem> {
    Merger { steps: 0 }.merge_in_place(schema, &Place::root())
}

struct Merger {
    steps: usize,
}

impl Merger {
    /// The top of a file and a union's branch keep their empty keywords, which others lose.
    fn merge_in_place(&mut self, schema: &Value, place: &Place) -> Result<Value, Problem> {
        let mut merged = self.merge(&[schema], place)?;
        if let (Value::Object(merged), Value::Object(own)) = (&mut merged, schema) {
            for (keyword, value) in own.iter().filter(|(_, value)| is_empty(value)) {
                merged.entry(keyword).or_insert_with(|| value.clone());
            }
        }
        Ok(merged)
    }

    fn merge(&mut self, schemas: &[&Value], place: &Place) -> Result<Value, Problem> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Place::root().problem(format!(
                "merging its `allOf`s takes more than the limit of {MAX_STEPS} steps; combine fewer unions"
            )));
        }
        let mut all = Vec::new();
        schemas.iter().for_each(|it| gather(it, &mut all));
        // `false` accepts nothing, and what is no schema is refused when the result is read.
        if let Some(odd) = all.iter().find(|it| !it.is_object() && ***it != true) {
            return Ok((*odd).clone());
        }
        let parts = Vec::from_iter(all.iter().filter_map(|it| it.as_object()));
        if parts.is_empty() {
            return Ok(true.into());
        }
        let mut merged = Schema::new();
        for (keyword, values) in by_key(&parts) {
            match (keyword.as_str(), &distinct(&values)[..]) {
                ("allOf", lists) if lists.iter().all(|it| has_parts(it)) => {}
                ("pattern", patterns @ [_, _, ..]) => {
                    let parts = patterns.iter().map(|it| json!({"pattern": it}));
                    merged.insert("allOf".to_owned(), parts.collect());
                }
                (_, values) => {
                    merged.insert(keyword.clone(), self.keyword(keyword, values, place)?);
                }
            }
        }
        tidy(&mut merged);
        Ok(merged.into())
    }

    fn keyword(
        &mut self,
        keyword: &str,
        values: &[&Value],
        place: &Place,
    ) -> Result<Value, Problem> {
        let under = |name: &str| keywords::place_under(place, keyword, name);
        let objects = Option::<Vec<_>>::from_iter(values.iter().map(|it| it.as_object()));
        let lists = Option::<Vec<_>>::from_iter(values.iter().map(|it| it.as_array()));
        match (keyword, objects, lists.as_deref()) {
            (
                "properties" | "patternProperties" | "definitions" | "dependencies",
                Some(named),
                _,
            ) => {
                let merged = by_key(&named).into_iter().map(|(name, schemas)| {
                    let merged = match sorted_names(&schemas) {
                        Some(names) => names,
                        None => self.merge(&schemas, &under(name))?,
                    };
                    Ok((name.clone(), merged))
                });
                merged.collect()
            }
            ("items", _, Some([tuple])) => {
                let items = tuple.iter();
                items.map(|it| self.merge(&[it], &under(""))).collect()
            }
            ("anyOf" | "oneOf", _, Some([branches])) => {
                let branches = branches.iter();
                branches.map(|it| self.merge_in_place(it, place)).collect()
            }
            ("anyOf" | "oneOf", _, Some(unions)) => self.merge_unions(keyword, unions, place),
            (
                "additionalProperties" | "items" | "additionalItems" | "contains" | "propertyNames",
                ..,
            ) if !values.iter().any(|it| it.is_array()) => self.merge(values, &under("")),
            ("not", ..) => Ok(json!({"anyOf": values})),
            _ => settle(keyword, values).ok_or_else(|| conflict(keyword, values, place)),
        }
    }

    /// Each way of taking one branch from every union, but for those that contradict themselves.
    fn merge_unions(
        &mut self,
        keyword: &str,
        unions: &[&Vec<Value>],
        place: &Place,
    ) -> Result<Value, Problem> {
        const MAX_BRANCHES: usize = 100;
        let mut choices: Vec<Vec<&Value>> = vec![Vec::new()];
        for union in unions {
            if choices.len() * union.len() > MAX_BRANCHES {
                return Err(place.problem(format!(
                    "merged, its `{keyword}`s have more than the limit of {MAX_BRANCHES} branches; combine fewer"
                )));
            }
            let longer = choices.iter().flat_map(|chosen| {
                let branches = union.iter();
                branches.map(move |branch| [&[branch], &chosen[..]].concat())
            });
            choices = longer.collect();
        }
        let (mut branches, mut contradiction) = (Vec::new(), None);
        for choice in choices {
            match self.merge(&choice, place) {
                Ok(branch) if branches.contains(&branch) => {}
                Ok(branch) => branches.push(branch),
                Err(problem) if self.steps > MAX_STEPS => return Err(problem),
                Err(problem) => contradiction = Some(problem),
            }
        }
        let failure = contradiction.filter(|_| branches.is_empty());
        failure.map_or(Ok(branches.into()), Err)
    }
}

/// A schema and then the parts of its `allOf`, so that its own wording comes first.
fn gather<'a>(schema: &'a Value, all: &mut Vec<&'a Value>) {
    all.push(schema);
    for part in schema["allOf"].as_array().into_iter().flatten() {
        gather(part, all);
    }
}

fn has_parts(all_of: &Value) -> bool {
    all_of.as_array().is_some_and(|it| !it.is_empty())
}

/// Each key that any of the objects has, in the order met, with its values.
fn by_key<'a>(objects: &[&'a Schema]) -> Vec<(&'a String, Vec<&'a Value>)> {
    let mut places = HashMap::new();
    let mut found: Vec<(_, Vec<_>)> = Vec::new();
    for (key, value) in objects.iter().copied().flatten() {
        let place = *places.entry(key).or_insert(found.len());
        if place == found.len() {
            found.push((key, Vec::new()));
        }
        found[place].1.push(value);
    }
    found
}

fn distinct<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    let mut seen = HashSet::new();
    let mut kept = values.to_vec();
    kept.retain(|&it| values.len() == 1 || seen.insert(it));
    kept
}

/// One value for a keyword that holds no schemas, unless the values contradict each other.
fn settle(keyword: &str, values: &[&Value]) -> Option<Value> {
    let first = values[0];
    let members = |it| HashSet::<&Value>::from_iter(listed(it));
    let is_set = matches!(keyword, "required" | "enum" | "type");
    if values.len() == 1 || (is_set && values.iter().all(|&it| members(it) == members(first))) {
        return Some(first.clone());
    }
    let common = || {
        let others = Vec::from_iter(values.iter().map(|&it| members(it)));
        let common = listed(first)
            .iter()
            .filter(|it| others.iter().all(|all| all.contains(it)));
        Some(Vec::from_iter(common.cloned())).filter(|it| !it.is_empty())
    };
    match keyword {
        "$id" | "$schema" => Some(first.clone()),
        _ if keywords::is_annotation(keyword) => Some(first.clone()),
        "required" => sorted_names(values),
        "uniqueItems" => Some(values.iter().any(|it| **it == true).into()),
        "type" => common().map(|types| match &types[..] {
            [only] => only.clone(),
            _ => types.into(),
        }),
        "enum" => common().map(|mut common| {
            let number = |it: &Value| it.as_f64().unwrap_or_default();
            common.sort_by(|a, b| {
                number(a)
                    .total_cmp(&number(b))
                    .then(a.as_str().cmp(&b.as_str()))
            });
            common.into()
        }),
        "multipleOf" => {
            let factors = values.iter().map(|it| it.as_u64().filter(|it| *it > 0));
            let factors = Option::<Vec<_>>::from_iter(factors)?;
            let multiple = factors.into_iter().try_fold(1, least_common_multiple);
            multiple.map(Value::from)
        }
        _ => {
            let bound = keyword.parse::<Bound>().ok()?;
            let limits = Option::<Vec<_>>::from_iter(values.iter().map(|it| it.as_number()))?;
            let tighter = |a, b| if bound.is_tighter(b, a) { b } else { a };
            limits.into_iter().reduce(tighter).cloned().map(Value::from)
        }
    }
}

fn listed(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The names in several lists of names, each once.
fn sorted_names(lists: &[&Value]) -> Option<Value> {
    let mut names = BTreeSet::new();
    for list in lists {
        for name in list.as_array()? {
            names.insert(name.as_str()?);
        }
    }
    Some(names.into_iter().collect())
}

fn least_common_multiple(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}

fn conflict(keyword: &str, values: &[&Value], place: &Place) -> Problem {
    let values = Vec::from_iter(values.iter().map(ToString::to_string)).join(" and ");
    place.problem(format!(
        "the parts of an `allOf` give `{}` as {values}, which cannot be merged; make them agree",
        keyword.escape_debug()
    ))
}

fn tidy(schema: &mut Schema) {
    if schema.get("additionalProperties") == Some(&Value::Bool(false))
        && let Some(Value::Object(properties)) = schema.get_mut("properties")
    {
        properties.retain(|_, it| *it != false);
    }
    let is_tuple = schema.get("items").is_some_and(Value::is_array);
    schema.retain(|keyword, value| match keyword.as_str() {
        "additionalItems" => is_tuple && !is_empty(value),
        "properties" | "patternProperties" | "additionalProperties" | "items" => !is_empty(value),
        _ => true,
    });
}

fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(Map::is_empty)
}
