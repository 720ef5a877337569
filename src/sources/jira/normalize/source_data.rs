//! The `sourceData` of a Jira event.

use serde::{Serialize, Serializer};

use crate::event::Actor;
use crate::sources::jira::history::Value;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceData<'a> {
    pub jira_id: &'a str,
    pub project: Project<'a>,
    pub issue_type: Option<Name<'a>>,
    pub status: Option<Status<'a>>,
    pub priority: Option<Name<'a>>,
    pub resolution: Option<Name<'a>>,
    pub due_date: Option<&'a str>,
    #[serde(serialize_with = "as_names")]
    pub components: &'a [Value<'a>],
    #[serde(serialize_with = "as_names")]
    pub fix_versions: &'a [Value<'a>],
    #[serde(serialize_with = "as_object", skip_serializing_if = "Vec::is_empty")]
    pub extra_fields: Vec<(&'a str, Option<String>)>,
    /// On `issue.assigned` only, where it is null if nobody was replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_assignee: Option<Option<Actor>>,
    /// On comment events only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mentions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub history_incomplete: bool,
}

#[derive(Serialize)]
pub struct Project<'a> {
    pub key: &'a str,
    pub name: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status<'a> {
    pub name: Option<&'a str>,
    pub category_key: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Name<'a> {
    name: Option<&'a str>,
}

impl<'a> Name<'a> {
    pub fn of(value: Value<'a>) -> Option<Self> {
        value.is_set().then_some(Self { name: value.text })
    }
}

fn as_names<S: Serializer>(values: &[Value<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(|it| Name { name: it.text }))
}

fn as_object<S: Serializer>(
    fields: &[(&str, Option<String>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, text)| (name, text)))
}
