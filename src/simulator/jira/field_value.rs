//! A value of each type of field, in the three forms that it takes: in an issue's fields, in the
//! changelog, and in an event.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::catalog::{Named, User};
use super::edit::Side;
use super::{Renames, Text, World, wire};
use crate::event::Timestamp;

/// A list is given in the order in which the field shows it.
#[derive(Clone, Debug)]
pub enum FieldValue {
    Words(String),
    Rich(Text),
    Number(f64),
    Date(Date),
    /// A whole second.
    DateTime(Timestamp),
    Labels(Vec<&'static str>),
    Groups(Vec<&'static str>),
    One(Named),
    Options(Vec<Named>),
    Cascade(Named, Option<Named>),
    User(User),
    Users(Vec<User>),
    Versions(Vec<Named>),
    Sprints(Vec<Named>),
    /// An issue's id and key.
    Parent(Named),
}

impl FieldValue {
    /// What an issue's `fields` hold.
    pub(super) fn json(&self, world: &World) -> Value {
        let option = |it: &Named| json!({"id": it.id, "value": it.name});
        match self {
            Self::Words(words) => json!(words),
            Self::Rich(text) => text.adf(),
            Self::Number(number) => json!(number),
            Self::Date(date) => date.to_string().into(),
            Self::DateTime(at) => wire::time(world, *at),
            Self::Labels(labels) => json!(labels),
            Self::Groups(names) => names.iter().map(|it| json!({"name": it})).collect(),
            Self::One(chosen) | Self::Cascade(chosen, None) => option(chosen),
            Self::Options(chosen) => chosen.iter().map(option).collect(),
            Self::Cascade(parent, Some(child)) => {
                json!({"id": parent.id, "value": parent.name, "child": option(child)})
            }
            Self::User(user) => wire::user(*user),
            Self::Users(users) => users.iter().copied().map(wire::user).collect(),
            Self::Versions(all) => all.iter().map(|it| wire::named("version", *it)).collect(),
            Self::Sprints(all) => (all.iter())
                .map(|it| json!({"id": it.id.parse::<u64>().ok(), "name": it.name, "state": "closed"}))
                .collect(),
            Self::Parent(issue) => json!({"id": issue.id, "key": issue.name, "fields": {}}),
        }
    }

    /// What the changelog holds. It lists options and users in an order of its own.
    pub(super) fn side(&self) -> Side {
        let ids = |all: &[Named]| joined(all.iter().map(|it| it.id), ", ");
        let names = |all: &[Named], separator| joined(all.iter().map(|it| it.name), separator);
        let (id, text) = match self {
            Self::Words(words) => (None, words.clone()),
            Self::Rich(text) => (None, text.wiki()),
            Self::Number(number) => (None, format!("{number:?}")),
            Self::Date(date) => (
                Some(date.to_string()),
                date.strftime("%-d/%b/%y").to_string(),
            ),
            Self::DateTime(at) => {
                let utc = jiff::Timestamp::from(*at).to_zoned_datetime(TimeZone::UTC);
                let id = utc.strftime("%Y-%m-%dT%H:%M:%S%z").to_string();
                (Some(id), utc.strftime("%d/%b/%y %-I:%M %p").to_string())
            }
            Self::Labels(labels) => (None, labels.join(" ")),
            Self::Groups(groups) => (None, format!("[{}]", groups.join(", "))),
            Self::One(it) | Self::Parent(it) => (Some(it.id.to_owned()), it.name.to_owned()),
            Self::Options(all) => {
                let all = Vec::from_iter(all.iter().rev().copied());
                (Some(format!("[{}]", ids(&all))), names(&all, ","))
            }
            Self::Cascade(parent, child) => {
                let level = |label, it: &Named| format!("{label} values: {}({})", it.name, it.id);
                let child = child.map(|it| level("Level 1", &it)).unwrap_or_default();
                (None, level("Parent", parent) + &child)
            }
            Self::User(user) => (Some(user.account_id.to_owned()), user.name.to_owned()),
            Self::Users(users) => {
                let list = |part: fn(&User) -> &'static str| {
                    format!("[{}]", joined(users.iter().rev().map(part), ", "))
                };
                (Some(list(|it| it.account_id)), list(|it| it.name))
            }
            Self::Versions(all) => (Some(format!("[{}]", ids(all))), names(all, ", ")),
            Self::Sprints(all) => (Some(ids(all)), names(all, ", ")),
        };
        Side {
            id,
            text: Some(text),
            value: Some(self.clone()),
        }
    }

    /// What every event must show.
    pub(super) fn spelling(&self) -> String {
        match self {
            Self::Words(words) => words.clone(),
            Self::Rich(text) => text.plain(),
            Self::Number(number) => number.to_string(),
            Self::Date(date) => date.to_string(),
            Self::DateTime(at) => at.to_string(),
            Self::Labels(names) | Self::Groups(names) => names.join(", "),
            Self::One(it) | Self::Parent(it) | Self::Cascade(it, None) => it.name.to_owned(),
            Self::Cascade(parent, Some(child)) => format!("{} - {}", parent.name, child.name),
            Self::User(user) => user.name.to_owned(),
            Self::Users(users) => joined(users.iter().map(|it| it.name), ", "),
            Self::Options(all) | Self::Versions(all) | Self::Sprints(all) => {
                joined(all.iter().map(|it| it.name), ", ")
            }
        }
    }

    pub(super) fn rename(&mut self, renames: &Renames) {
        match self {
            Self::One(it) | Self::Parent(it) => renames.rename(it),
            Self::Cascade(parent, child) => {
                renames.rename(parent);
                child.iter_mut().for_each(|it| renames.rename(it));
            }
            Self::Options(all) | Self::Versions(all) | Self::Sprints(all) => {
                all.iter_mut().for_each(|it| renames.rename(it));
            }
            Self::User(user) => renames.rename_user(user),
            Self::Users(users) => users.iter_mut().for_each(|it| renames.rename_user(it)),
            _ => {}
        }
    }
}

fn joined<'a>(parts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}
