//! What Axiom's own sources put into `sourceData`.
//!
//! The event schemas leave it free, since it is never validated. Filters read it all the same, so
//! its paths are listed here, and a test holds the list to the sample sources' events.

use crate::event::{EventType, TypeName};
use crate::schema::{Shape, Types};

pub struct SourceData {
    of_issues: Shape,
    /// Jira has nothing but issues.
    of_the_rest: Shape,
}

impl SourceData {
    /// With no `extra_fields`, any name passes for one.
    pub fn new(extra_fields: &[String]) -> Self {
        Self {
            of_issues: object(github().into_iter().chain(jira(extra_fields))),
            of_the_rest: object(github()),
        }
    }

    /// `None` for a type that is not built in, whose sender decides what it holds.
    pub fn of(&self, event_type: &TypeName) -> Option<&Shape> {
        EventType::from_name(event_type)?;
        Some(match event_type.starts_with("issue.") {
            true => &self.of_issues,
            false => &self.of_the_rest,
        })
    }
}

fn github() -> Vec<(&'static str, Shape)> {
    let repository = [("id", plain(Types::NUMBER)), ("fullName", text())];
    vec![
        ("repository", object(repository)),
        ("mentions", list(text())),
        ("timeObserved", plain(Types::BOOLEAN)),
        ("transferred", plain(Types::BOOLEAN)),
        ("movedFrom", text()),
    ]
}

fn jira(extra_fields: &[String]) -> Vec<(&'static str, Shape)> {
    let mut extra = texts(extra_fields.iter().map(String::as_str));
    if extra_fields.is_empty() {
        extra.others = Some(Box::new(text()));
    }
    let actor = texts(["login", "displayName", "avatarUrl", "url"]);
    vec![
        ("jiraId", text()),
        ("project", texts(["key", "name"])),
        ("issueType", texts(["name"])),
        ("status", texts(["name", "categoryKey"])),
        ("priority", texts(["name"])),
        ("resolution", texts(["name"])),
        ("dueDate", text()),
        ("components", list(texts(["name"]))),
        ("fixVersions", list(texts(["name"]))),
        ("extraFields", extra),
        ("previousAssignee", actor),
        ("historyIncomplete", plain(Types::BOOLEAN)),
    ]
}

fn plain(types: Types) -> Shape {
    Shape {
        types,
        ..Shape::default()
    }
}

fn text() -> Shape {
    plain(Types::STRING)
}

fn list(item: Shape) -> Shape {
    Shape {
        items: Some(Box::new(item)),
        ..plain(Types::ARRAY)
    }
}

fn texts<'a>(names: impl IntoIterator<Item = &'a str>) -> Shape {
    object(names.into_iter().map(|name| (name, text())))
}

/// An object with these members and no others.
fn object<'a>(members: impl IntoIterator<Item = (&'a str, Shape)>) -> Shape {
    let members = members.into_iter();
    Shape {
        properties: members.map(|(name, it)| (name.to_owned(), it)).collect(),
        others: Some(Box::new(plain(Types::NONE))),
        ..plain(Types::OBJECT)
    }
}
