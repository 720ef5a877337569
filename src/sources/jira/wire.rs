//! What Jira sends about an issue. Whatever Jira may leave out is optional here.
//!
//! Rich text stays unparsed until it is needed, so no document is too deep to be carried.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::event::Timestamp;

/// The fields that [`Issue`] reads. A search returns only those that it is asked for.
pub const ISSUE_FIELDS: &str = "summary,description,status,resolution,resolutiondate,assignee,\
    reporter,creator,labels,priority,created,updated,project,issuetype,components,fixVersions,\
    duedate,comment";

/// An issue as it is now, with as much of its changelog and comments as has been read.
#[derive(Debug, Deserialize)]
pub struct Issue {
    pub id: Text,
    pub key: String,
    pub fields: Fields,
    pub changelog: Option<Changelog>,
    /// The current values of the extra fields, by field id.
    #[serde(skip)]
    pub extra_values: HashMap<String, Box<RawValue>>,
}

impl Issue {
    /// Reads one issue, and keeps the values of the fields with these ids.
    pub fn parse(json: &str, extra_ids: &[String]) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct EveryField<'a> {
            #[serde(borrow)]
            fields: HashMap<Cow<'a, str>, &'a RawValue>,
        }

        let mut issue: Self = parse(json)?;
        if !extra_ids.is_empty() {
            let EveryField { fields } = serde_json::from_str(json)?;
            issue.extra_values = extra_ids
                .iter()
                .filter_map(|id| Some((id.clone(), (*fields.get(id.as_str())?).to_owned())))
                .collect();
        }
        Ok(issue)
    }

    pub fn entries(&self) -> &[Entry] {
        self.changelog.as_ref().map_or(&[], |it| &it.histories)
    }

    pub fn comments(&self) -> &[Comment] {
        self.fields.comment.as_ref().map_or(&[], |it| &it.comments)
    }

    pub fn updated(&self) -> Timestamp {
        self.fields.updated.map_or(self.fields.created.0, |it| it.0)
    }

    pub fn lacks_entries(&self) -> bool {
        let changelog = self.changelog.as_ref();
        changelog.is_none_or(|it| it.total > it.histories.len())
    }

    pub fn lacks_comments(&self) -> bool {
        let comments = self.fields.comment.as_ref();
        comments.is_some_and(|it| it.total > it.comments.len())
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fields {
    pub created: Instant,
    pub updated: Option<Instant>,
    pub summary: Option<String>,
    pub description: Option<Box<RawValue>>,
    pub status: Option<Status>,
    pub resolution: Option<Named>,
    pub resolutiondate: Option<Instant>,
    pub assignee: Option<User>,
    pub reporter: Option<User>,
    pub creator: Option<User>,
    #[serde(default, deserialize_with = "or_default")]
    pub labels: Vec<String>,
    pub priority: Option<Named>,
    pub project: Option<Project>,
    pub issuetype: Option<Named>,
    #[serde(default, deserialize_with = "or_default")]
    pub components: Vec<Named>,
    #[serde(default, deserialize_with = "or_default")]
    pub fix_versions: Vec<Named>,
    pub duedate: Option<String>,
    pub comment: Option<Comments>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Changelog {
    #[serde(default, deserialize_with = "or_default")]
    pub total: usize,
    #[serde(default, deserialize_with = "or_default")]
    pub histories: Vec<Entry>,
}

/// One changelog entry: what one person changed at one instant.
#[derive(Debug, Deserialize)]
pub struct Entry {
    #[serde(default)]
    pub id: Text,
    pub author: Option<User>,
    pub created: Option<Instant>,
    #[serde(default, deserialize_with = "or_default")]
    pub items: Vec<Item>,
}

/// One field's change. `from` and `to` hold ids, where the field has any.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub field: Text,
    pub field_id: Text,
    pub from: Text,
    pub from_string: Text,
    pub to: Text,
    pub to_string: Text,
}

#[derive(Debug, Default, Deserialize)]
pub struct Comments {
    #[serde(default, deserialize_with = "or_default")]
    pub total: usize,
    #[serde(default, deserialize_with = "or_default")]
    pub comments: Vec<Comment>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub id: Text,
    pub author: Option<User>,
    pub update_author: Option<User>,
    pub body: Option<Box<RawValue>>,
    pub created: Instant,
    pub updated: Option<Instant>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct User {
    pub account_id: Text,
    /// What old and imported entries have in place of an account id.
    pub name: Text,
    pub display_name: Text,
    pub avatar_urls: Option<Avatars>,
}

impl User {
    pub fn login(&self) -> Option<&str> {
        self.account_id.get().or(self.name.get())
    }
}

#[derive(Debug, Deserialize)]
pub struct Avatars {
    #[serde(rename = "48x48")]
    pub large: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub id: Text,
    pub name: Text,
    pub status_category: Option<StatusCategory>,
}

#[derive(Debug, Deserialize)]
pub struct StatusCategory {
    pub key: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Project {
    pub id: Text,
    pub key: Text,
    pub name: Text,
}

/// A priority, a resolution, a version or the like; also a row of `GET /field`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Named {
    pub id: Text,
    pub name: Text,
}

/// A string that Jira may also send as a number, as null, or not at all.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Text(Option<String>);

impl Text {
    /// The text, unless it is empty: Jira writes "no value" both ways.
    pub fn get(&self) -> Option<&str> {
        self.as_sent().filter(|it| !it.is_empty())
    }

    pub fn as_sent(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn as_str(&self) -> &str {
        self.as_sent().unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

macro_rules! visit_as_text {
    ($($method:ident($kind:ty)),*) => {
        $(fn $method<E>(self, value: $kind) -> Result<Text, E> {
            Ok(Text(Some(value.to_string())))
        })*
    };
}

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text")
    }

    fn visit_unit<E>(self) -> Result<Text, E> {
        Ok(Text(None))
    }

    visit_as_text!(
        visit_str(&str),
        visit_bool(bool),
        visit_u64(u64),
        visit_i64(i64),
        visit_f64(f64)
    );
}

/// A time, which Jira writes with an offset or as epoch milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instant(pub Timestamp);

impl<'de> Deserialize<'de> for Instant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Text::deserialize(deserializer)?;
        match text.as_str().parse() {
            Ok(millis) => Ok(Self(Timestamp::from_millis(millis))),
            Err(_) => text.as_str().parse().map(Self).map_err(de::Error::custom),
        }
    }
}

/// Reads null as the empty value.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Parses JSON from Jira, which may have cut a text short in the middle of an emoji.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&mend_surrogates(json)))
}

/// Replaces each escaped half of a surrogate pair that lacks its other half.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    ESCAPE.replace_all(json, |escape: &Captures<'_>| match escape.get(1) {
        Some(_) => r"\ufffd".to_owned(),
        None => escape[0].to_owned(),
    })
}
