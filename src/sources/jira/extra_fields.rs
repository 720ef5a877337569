//! The `extraFields` setting: which of Jira's fields it names, and since when.

use std::collections::HashSet;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::adf::PlainText;
use super::wire::{self, Issue, Item, Named};
use crate::event::Timestamp;

/// One value that `extraFields` has had.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// The first setting also covers all time before this.
    pub since: Timestamp,
    pub names: Vec<String>,
}

/// Every extra field that a source has ever had.
#[derive(Debug, Default)]
pub struct ExtraFields {
    fields: Vec<ExtraField>,
    /// Oldest first: the start of each setting, and its places in `fields`.
    periods: Vec<(Timestamp, Vec<usize>)>,
    unknown: Vec<String>,
}

#[derive(Debug)]
pub struct ExtraField {
    /// As configured.
    pub name: String,
    /// Several, since names are not unique.
    pub ids: Vec<String>,
}

impl ExtraFields {
    /// Looks the names up in what `GET /field` lists. Without a list, they match by name alone.
    pub fn resolve(settings: &[Setting], listed: Option<&[Named]>) -> Self {
        let mut resolved = Self::default();
        for setting in settings {
            resolved.unknown.clear();
            let mut seen = HashSet::new();
            let places = (setting.names.iter())
                .filter(|name| seen.insert(*name))
                .filter_map(|name| resolved.place(name, listed))
                .collect();
            resolved.periods.push((setting.since, places));
        }
        resolved
    }

    fn place(&mut self, name: &str, listed: Option<&[Named]>) -> Option<usize> {
        if let Some(place) = self.fields.iter().position(|it| it.name == name) {
            return Some(place);
        }
        let ids: Vec<String> = (listed.unwrap_or_default().iter())
            .filter(|it| same_name(it.name.as_str(), name))
            .filter_map(|it| it.id.get().map(str::to_owned))
            .collect();
        if ids.is_empty() && listed.is_some() {
            self.unknown.push(name.to_owned());
            return None;
        }
        self.fields.push(ExtraField {
            name: name.to_owned(),
            ids,
        });
        Some(self.fields.len() - 1)
    }

    pub fn all(&self) -> &[ExtraField] {
        &self.fields
    }

    /// The places in [`Self::all`] of the fields that apply to activity of that time.
    pub fn places_at(&self, time: Timestamp) -> &[usize] {
        let begun = self.periods.iter().rfind(|(since, _)| *since < time);
        begun
            .or(self.periods.first())
            .map_or(&[], |(_, places)| places)
    }

    pub fn ids(&self) -> Vec<String> {
        let mut ids: Vec<_> = self.fields.iter().flat_map(|it| it.ids.clone()).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// The names in the newest setting that Jira does not list.
    pub fn unknown(&self) -> &[String] {
        &self.unknown
    }
}

impl ExtraField {
    pub fn matches(&self, item: &Item) -> bool {
        self.ids.iter().any(|id| id == item.field_id.as_str())
            || same_name(item.field.as_str(), &self.name)
    }

    /// The field's current value as text: one element, or one for each member of a list.
    pub fn current_elements(&self, issue: &Issue) -> Vec<Element> {
        (self.ids.iter())
            .filter_map(|id| issue.extra_values.get(id))
            .map(|json| elements(json))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }
}

pub struct Element {
    pub id: Option<String>,
    pub text: String,
}

fn same_name(left: &str, right: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().flat_map(char::to_lowercase)
    }
    folded(left).eq(folded(right))
}

/// A custom field may hold any JSON at all, so this is the one place that reads it untyped.
fn elements(json: &RawValue) -> Vec<Element> {
    let element = |value: &Value| {
        let id = value.get("id").and_then(text_of);
        text_of(value).map(|text| Element { id, text })
    };
    match wire::parse::<Value>(json.get()) {
        Ok(Value::Array(members)) => members.iter().filter_map(element).collect(),
        Ok(value) if value["type"] != "doc" => element(&value).into_iter().collect(),
        // Only rich text nests too deeply to parse.
        _ => element(&PlainText::from_json(json).text.into())
            .into_iter()
            .collect(),
    }
}

fn text_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64()?.to_string(),
        Value::Object(members) => return object_text(members),
        other => other.to_string(),
    };
    (!text.is_empty()).then_some(text)
}

/// An option, a user, a sprint, a parent issue or the like. A cascading select has a `child`.
fn object_text(members: &Map<String, Value>) -> Option<String> {
    let text = [
        "displayName",
        "value",
        "name",
        "title",
        "filename",
        "key",
        "id",
    ]
    .iter()
    .find_map(|name| text_of(members.get(*name)?))?;
    Some(match members.get("child").and_then(text_of) {
        Some(child) => format!("{text} - {child}"),
        None => text,
    })
}
