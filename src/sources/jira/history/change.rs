//! What a changelog item says: which field, from what, to what.

use crate::sources::jira::wire::{Item, Named};

/// The fields that are rewound or that give events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Status,
    Assignee,
    Labels,
    Comment,
    Summary,
    Description,
    Priority,
    Resolution,
    DueDate,
    FixVersions,
    Components,
    AffectedVersions,
    Key,
    Project,
    IssueType,
    Reporter,
    Attachment,
    Other,
}

/// Each field with its id, and its name in the changelog.
const FIELDS: [(Field, &str, &str); 17] = [
    (Field::Status, "status", "status"),
    (Field::Assignee, "assignee", "assignee"),
    (Field::Labels, "labels", "labels"),
    (Field::Comment, "comment", "Comment"),
    (Field::Summary, "summary", "summary"),
    (Field::Description, "description", "description"),
    (Field::Priority, "priority", "priority"),
    (Field::Resolution, "resolution", "resolution"),
    (Field::DueDate, "duedate", "duedate"),
    (Field::FixVersions, "fixVersions", "Fix Version"),
    (Field::Components, "components", "Component"),
    (Field::AffectedVersions, "versions", "Version"),
    (Field::Key, "issuekey", "Key"),
    (Field::Project, "project", "project"),
    (Field::IssueType, "issuetype", "issuetype"),
    (Field::Reporter, "reporter", "reporter"),
    (Field::Attachment, "attachment", "Attachment"),
];

impl Field {
    /// An id decides alone: a custom field may be named "Status" too.
    pub fn of(item: &Item) -> Self {
        let found = FIELDS
            .iter()
            .find(|(_, id, name)| match item.field_id.get() {
                Some(field_id) => id.eq_ignore_ascii_case(field_id),
                None => name.eq_ignore_ascii_case(item.field.as_str()),
            });
        found.map_or(Self::Other, |(field, ..)| *field)
    }

    pub fn id(self) -> Option<&'static str> {
        let found = FIELDS.iter().find(|(field, ..)| *field == self);
        found.map(|(_, id, _)| *id)
    }

    /// Whether an item adds or removes one element, where others give the whole value.
    pub fn changes_by_element(self) -> bool {
        matches!(
            self,
            Self::FixVersions | Self::Components | Self::AffectedVersions | Self::Attachment
        )
    }
}

/// One side of an item, or a field's current value.
#[derive(Debug, Clone, Copy, Default)]
pub struct Value<'a> {
    pub id: Option<&'a str>,
    pub text: Option<&'a str>,
}

impl<'a> Value<'a> {
    pub fn before(item: &'a Item) -> Self {
        Self {
            id: item.from.get(),
            text: item.from_string.get(),
        }
    }

    pub fn after(item: &'a Item) -> Self {
        Self {
            id: item.to.get(),
            text: item.to_string.get(),
        }
    }

    pub fn unnumbered(text: &'a str) -> Self {
        Self {
            id: None,
            text: Some(text),
        }
    }

    pub fn is_set(self) -> bool {
        self.id.is_some() || self.text.is_some()
    }

    /// Compares by id where both have one, since names change.
    pub fn is_same(self, other: Value<'_>) -> bool {
        match (self.id, other.id) {
            (Some(id), Some(other_id)) => id == other_id,
            _ => self.text == other.text && self.is_set() == other.is_set(),
        }
    }
}

impl<'a> From<&'a Named> for Value<'a> {
    fn from(named: &'a Named) -> Self {
        Self {
            id: named.id.get(),
            text: named.name.get(),
        }
    }
}

/// A `labels` item gives the whole list, with spaces between.
pub fn labels_of(value: Value<'_>) -> impl Iterator<Item = &str> {
    value.text.unwrap_or_default().split_ascii_whitespace()
}
