//! What one operation reads, by the OpenAPI document.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::http::Method;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document;
use crate::service::{IgnoredMember, member_path};
use crate::sources::SourceType;

const JSON_SCHEMA: &str = "/content/application~1json/schema";
const SOURCE: &str = "#/components/schemas/NewSource";
/// Requests that take a whole subscription, of which they need only a part.
const TAKING_A_SUBSCRIPTION: [&str; 1] = ["#/components/schemas/PreviewRequest"];
const SUBSCRIPTION: &str = "#/components/schemas/SubscriptionDraft";

/// What is read can be sent back as it is. By a request's `$ref`, the schema of what is read.
static READ_AS: LazyLock<HashMap<&str, &Value>> = LazyLock::new(|| {
    let mut read_as: HashMap<_, _> = document::operations("put")
        .filter_map(|put| {
            let request = put["requestBody"].pointer(JSON_SCHEMA)?;
            let reply = put["responses"]["200"].pointer(JSON_SCHEMA)?;
            Some((request["$ref"].as_str()?, reply))
        })
        .collect();
    if let Some(&subscription) = read_as.get(SUBSCRIPTION) {
        read_as.extend(TAKING_A_SUBSCRIPTION.map(|it| (it, subscription)));
    }
    read_as
});

#[derive(Clone, Copy)]
pub struct Operation {
    description: &'static Value,
    is_get: bool,
}

impl Operation {
    pub fn find(method: &Method, route: &str) -> Option<Self> {
        Some(Self {
            description: document::operation(&method.as_str().to_lowercase(), route)?,
            is_get: method == Method::GET,
        })
    }

    pub fn takes_a_file(self) -> bool {
        self.description.get("requestBody").is_some() && self.body_schema().is_none()
    }

    /// Such as an event or a schema, which another member would spoil.
    pub fn replies_with_a_document(self) -> bool {
        self.is_get && self.parameters().is_empty()
    }

    /// Whether the reply's own `warnings` are objects, among which a text does not belong.
    pub fn warns_with_objects(self) -> bool {
        let items = || {
            let reply = self.description["responses"]["200"].pointer(JSON_SCHEMA)?;
            document::target_of(reply)?.pointer("/properties/warnings/items/$ref")
        };
        items().is_some()
    }

    pub fn ignored_parameters(self, query: &str) -> Vec<String> {
        let known = self.parameters();
        url::form_urlencoded::parse(query.as_bytes())
            .filter(|(name, _)| !known.contains(&name.as_ref()))
            .map(|(name, _)| format!("The parameter {}", IgnoredMember::new("", &name, &known)))
            .collect()
    }

    pub fn ignored_members(self, body: &Value, most: usize) -> Vec<String> {
        static NO_MEMBERS: LazyLock<Value> =
            LazyLock::new(|| serde_json::json!({"properties": {}}));
        let mut search = Search {
            found: Vec::new(),
            most,
        };
        search.visit(self.body_schema().unwrap_or(&NO_MEMBERS), body, "");
        search.found.iter().map(ToString::to_string).collect()
    }

    fn body_schema(self) -> Option<&'static Value> {
        self.description["requestBody"].pointer(JSON_SCHEMA)
    }

    fn parameters(self) -> Vec<&'static str> {
        list(&self.description["parameters"])
            .filter(|it| it["in"] == "query")
            .filter_map(|it| it["name"].as_str())
            .collect()
    }
}

struct Search {
    found: Vec<IgnoredMember>,
    most: usize,
}

impl Search {
    fn visit(&mut self, schema: &'static Value, value: &Value, path: &str) {
        match value {
            Value::Object(members) => self.visit_object(&Parts::of(schema, value), members, path),
            Value::Array(items) => {
                let parts = Parts::of(schema, value);
                if let Some(schema) = parts.keyword("items").next() {
                    for (index, item) in items.iter().enumerate() {
                        self.visit(schema, item, &format!("{path}[{index}]"));
                    }
                }
            }
            _ => {}
        }
    }

    fn visit_object(&mut self, parts: &Parts, members: &Map<String, Value>, path: &str) {
        let source_type = (members.get("sourceType"))
            .filter(|_| parts.references().any(|it| it == SOURCE))
            .and_then(|it| SourceType::deserialize(it).ok());
        let is_open = parts.keyword("properties").next().is_none();
        for (name, member) in members {
            if self.found.len() >= self.most {
                return;
            }
            let schema = (parts.member(name)).or(parts.keyword("additionalProperties").next());
            match (schema, source_type) {
                (_, Some(source_type)) if name == "configuration" => {
                    let ignored = IgnoredMember::in_configuration(path, source_type, member);
                    self.found.extend(ignored.take(self.most));
                }
                (Some(schema), _) => self.visit(schema, member, &member_path(path, name)),
                _ if is_open || parts.is_in_a_reply(name) => {}
                (None, _) => self.found.push(ignored(parts, source_type, path, name)),
            }
        }
    }
}

fn ignored(
    parts: &Parts,
    source_type: Option<SourceType>,
    path: &str,
    name: &str,
) -> IgnoredMember {
    let mut known: Vec<_> = parts.member_names().collect();
    // It may have been written one level too high.
    let nested = source_type.filter(|it| it.configuration_members().contains(&name));
    let nested = nested.map(|_| member_path("configuration", name));
    known.extend(nested.as_deref());
    IgnoredMember::new(path, name, &known)
}

/// The schemas that together describe one value.
struct Parts(Vec<&'static Value>);

impl Parts {
    fn of(schema: &'static Value, value: &Value) -> Self {
        let target = document::target_of(schema);
        let always = target.into_iter().chain(list(&schema["allOf"]));
        let choices = list(&schema["oneOf"]).chain(list(&schema["anyOf"]));
        let chosen = choices
            .map(|it| Self::of(it, value))
            .filter(|it| it.has_the_tag_of(value));
        let inner = always.map(|it| Self::of(it, value)).chain(chosen);
        Self(
            [schema]
                .into_iter()
                .chain(inner.flat_map(|it| it.0))
                .collect(),
        )
    }

    /// A tag is a member with one allowed value, as a route's `type` is.
    fn has_the_tag_of(&self, value: &Value) -> bool {
        self.members().all(|(name, schema)| {
            match (
                schema["enum"].as_array().map(Vec::as_slice),
                value.get(name),
            ) {
                (Some([tag]), Some(given)) => tag == given,
                _ => true,
            }
        })
    }

    fn keyword(&self, keyword: &'static str) -> impl Iterator<Item = &'static Value> {
        self.0.iter().filter_map(move |it| (*it).get(keyword))
    }

    fn references(&self) -> impl Iterator<Item = &'static str> {
        self.keyword("$ref").filter_map(Value::as_str)
    }

    fn members(&self) -> impl Iterator<Item = (&'static String, &'static Value)> {
        let properties = self.keyword("properties");
        properties.filter_map(Value::as_object).flatten()
    }

    fn member_names(&self) -> impl Iterator<Item = &'static str> {
        self.members().map(|(name, _)| name.as_str())
    }

    fn member(&self, name: &str) -> Option<&'static Value> {
        self.keyword("properties").find_map(|it| it.get(name))
    }

    fn is_in_a_reply(&self, name: &str) -> bool {
        let mut replies = self.references().filter_map(|it| READ_AS.get(it));
        name == "warnings" || replies.any(|it| Self::of(it, &Value::Null).member(name).is_some())
    }
}

fn list(value: &'static Value) -> impl Iterator<Item = &'static Value> {
    value.as_array().into_iter().flatten()
}
