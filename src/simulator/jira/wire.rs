//! Issues and their parts, in the JSON that Jira sends.

use serde_json::{Map, Value, json};

use super::catalog::{Named, STORY_POINTS, Status, TEAM, User};
use super::issue::comments;
use super::{Action, Issue, Item, Project, Step, Text, World};
use crate::event::Timestamp;

/// Where `self` links point. No client of ours follows them.
const API: &str = "https://sample.example.com/rest/api/3";

/// The most rows on a page of any list that is paged by offset.
pub const PAGE_CAP: usize = 100;

/// What a request asks to see of an issue, and how much its route embeds.
pub struct Shape {
    pub fields: Vec<String>,
    pub changelog: bool,
    pub entry_cap: usize,
    pub comment_cap: usize,
    pub newest_comments: bool,
}

impl Shape {
    pub fn for_search(world: &World, fields: Vec<String>, expand: &str) -> Self {
        Self {
            entry_cap: 40,
            comment_cap: 20,
            newest_comments: world.quirks.embeds_newest_comments,
            ..Self::for_issue(fields, expand)
        }
    }

    pub fn for_issue(fields: Vec<String>, expand: &str) -> Self {
        Self {
            fields,
            changelog: expand.split(',').any(|part| part.trim() == "changelog"),
            entry_cap: 100,
            comment_cap: 100,
            newest_comments: true,
        }
    }

    pub fn wants(&self, name: &str) -> bool {
        let mut fields = self.fields.iter();
        fields.any(|it| it == name || it == "*all" || (it == "*navigable" && name != "comment"))
    }

    pub fn is_ids_only(&self) -> bool {
        self.fields.iter().all(|it| it == "id" || it == "key")
    }
}

/// The issue with its fields as of `steps`, and its changelog as of `logged`.
pub fn issue(
    world: &World,
    issue: &Issue,
    steps: &[Step],
    logged: &[Step],
    shape: &Shape,
) -> Value {
    let mut json = json!({"id": issue.id.to_string()});
    let state = &steps[steps.len() - 1].state;
    if shape.wants("key") || !shape.is_ids_only() {
        json["self"] = format!("{API}/issue/{}", issue.id).into();
        json["key"] = format!("{}-{}", world.project_of(state).key, state.number).into();
    }
    if !shape.is_ids_only() {
        json["fields"] = fields(world, steps, shape).into();
    }
    if shape.changelog {
        let all = entries(world, logged);
        let total = all.len();
        let newest: Vec<Value> = all.into_iter().rev().take(shape.entry_cap).collect();
        json["changelog"] = json!({"startAt": 0, "maxResults": newest.len(), "total": total});
        json["changelog"]["histories"] = newest.into();
    }
    if let Some(tamper) = issue.tamper {
        tamper(&mut json);
    }
    json
}

fn fields(world: &World, steps: &[Step], shape: &Shape) -> Map<String, Value> {
    let (first, last) = (&steps[0], &steps[steps.len() - 1]);
    let state = &last.state;
    let list = |kind, all: &[Named]| all.iter().map(|it| named(kind, *it)).collect();
    let resolved = steps
        .windows(2)
        .rfind(|pair| pair[0].state.resolution != pair[1].state.resolution)
        .map_or(first.at, |pair| pair[1].at);
    let mut fields = Map::new();
    let mut add = |name: &str, value: &dyn Fn() -> Option<Value>| {
        if shape.wants(name) {
            fields.insert(name.to_owned(), value().unwrap_or_default());
        }
    };
    add("summary", &|| Some(json!(state.summary)));
    add("description", &|| state.description.as_ref().map(Text::adf));
    add("status", &|| Some(status(state.status)));
    add("project", &|| Some(project(&world.project_of(state))));
    add("issuetype", &|| Some(named("issuetype", state.issue_type)));
    add("priority", &|| Some(named("priority", state.priority)));
    add("resolution", &|| {
        Some(named("resolution", state.resolution?))
    });
    add("resolutiondate", &|| {
        state.resolution.map(|_| time(world, resolved))
    });
    add("creator", &|| first.by.map(user));
    add("reporter", &|| state.reporter.map(user));
    add("assignee", &|| state.assignee.map(user));
    add("labels", &|| Some(json!(state.labels)));
    add("duedate", &|| Some(state.due_date?.to_string().into()));
    add("fixVersions", &|| {
        Some(list("version", &state.fix_versions))
    });
    add("components", &|| Some(list("component", &state.components)));
    add("created", &|| Some(time(world, first.at)));
    add("updated", &|| Some(time(world, last.updated)));
    add(STORY_POINTS.id, &|| {
        Some(f64::from(state.story_points?).into())
    });
    add(TEAM.id, &|| {
        state.team.map(|it| json!({"id": it.id, "value": it.name}))
    });
    add("comment", &|| {
        let all = comment_list(world, steps);
        let beyond_cap = all.len().saturating_sub(shape.comment_cap);
        let start = if shape.newest_comments { beyond_cap } else { 0 };
        Some(page("comments", all, start, shape.comment_cap))
    });
    fields
}

/// An issue's lists that have a route of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum List {
    Changelog,
    Comments,
}

impl List {
    /// Oldest first.
    pub fn rows(self, world: &World, steps: &[Step]) -> Vec<Value> {
        match self {
            Self::Changelog => entries(world, steps),
            Self::Comments => comment_list(world, steps),
        }
    }

    pub fn page(self, rows: Vec<Value>, start: usize, size: usize) -> Value {
        match self {
            Self::Changelog => values_page(rows, start, size),
            Self::Comments => page("comments", rows, start, size),
        }
    }
}

pub fn values_page(all: Vec<Value>, start: usize, size: usize) -> Value {
    let is_last = start.saturating_add(size) >= all.len();
    let mut page = page("values", all, start, size);
    page["isLast"] = is_last.into();
    page
}

/// One page of an offset-paged list, under `name`.
fn page(name: &str, all: Vec<Value>, start: usize, size: usize) -> Value {
    let mut page = json!({"startAt": start, "maxResults": size, "total": all.len()});
    page[name] = all.into_iter().skip(start).take(size).collect();
    page
}

/// The history entries of `steps`, oldest first.
fn entries(world: &World, steps: &[Step]) -> Vec<Value> {
    let entry = |step: &Step| {
        let Action::Entry { id, items, .. } = &step.action else {
            return None;
        };
        let mut entry = json!({"id": id.to_string(), "created": time(world, step.at)});
        add_user(&mut entry, "author", step.by);
        entry["items"] = items.iter().map(item).collect();
        Some(entry)
    };
    steps.iter().filter_map(entry).collect()
}

fn item(item: &Item) -> Value {
    let is_custom = item.field_id.is_some_and(|id| id.starts_with("custom"));
    let mut json = json!({
        "field": item.field,
        "fieldtype": if is_custom { "custom" } else { "jira" },
        "from": item.from.id,
        "fromString": item.from.text,
        "to": item.to.id,
        "toString": item.to.text,
    });
    if let Some(id) = item.field_id {
        json["fieldId"] = id.into();
    }
    json
}

/// The comments that exist after `steps`, oldest first.
fn comment_list(world: &World, steps: &[Step]) -> Vec<Value> {
    let comments = comments(steps).into_iter().map(|comment| {
        let mut json = json!({
            "id": comment.id.to_string(),
            "created": time(world, comment.written.at),
            "updated": time(world, comment.edited.at),
            "jsdPublic": true,
        });
        json["body"] = comment.text.adf();
        add_user(&mut json, "author", comment.written.by);
        add_user(&mut json, "updateAuthor", comment.edited.by);
        json
    });
    comments.collect()
}

/// Jira leaves the member out for an anonymous user.
fn add_user(json: &mut Value, name: &str, by: Option<User>) {
    if let Some(by) = by {
        json[name] = user(by);
    }
}

pub fn user(user: User) -> Value {
    let id = user.account_id;
    let avatar = |size: u8| format!("https://avatars.example.com/{id}/{size}");
    json!({
        "self": format!("{API}/user?accountId={id}"),
        "accountId": id,
        "avatarUrls": {"48x48": avatar(48), "24x24": avatar(24), "16x16": avatar(16), "32x32": avatar(32)},
        "displayName": user.name,
        "active": true,
        "accountType": "atlassian",
    })
}

pub fn status(status: Status) -> Value {
    json!({
        "self": format!("{API}/status/{}", status.id),
        "id": status.id,
        "name": status.name,
        "statusCategory": {"key": status.category},
    })
}

pub fn project(project: &Project) -> Value {
    json!({
        "self": format!("{API}/project/{}", project.id),
        "id": project.id.to_string(),
        "key": project.key,
        "name": project.name,
        "projectTypeKey": "software",
    })
}

fn named(kind: &str, named: Named) -> Value {
    json!({"self": format!("{API}/{kind}/{}", named.id), "id": named.id, "name": named.name})
}

/// In the site's zone, with no colon in the offset.
pub fn time(world: &World, at: Timestamp) -> Value {
    let local = jiff::Timestamp::from(at).to_zoned_datetime(world.quirks.site_zone.clone());
    local.strftime("%Y-%m-%dT%H:%M:%S%.3f%z").to_string().into()
}
