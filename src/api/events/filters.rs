//! The event list's filters: those that the indexes answer, and those that must read each event.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;

use serde::Deserialize;
use utoipa::IntoParams;

use crate::api::{ApiError, ApiResult};
use crate::event::{SourceId, Timestamp};
use crate::filter::{Filter, Scan};
use crate::store::{EventHead, Selection, Snapshot};

/// Events by the polling account, on its items, or that name it.
const MINE: &str = "event.actor.login == me \
    || event.sourceData.mentions.stream().anyMatch(m -> m.equalsIgnoreCase(me)).orElse(false) \
    || event.payload.assignee.login == me || event.payload.requestedReviewer.login == me \
    || event.payload.issue.author.login == me || event.payload.pullRequest.author.login == me \
    || event.payload.issue.assignees.stream().anyMatch(a -> a.login == me).orElse(false) \
    || event.payload.pullRequest.assignees.stream().anyMatch(a -> a.login == me).orElse(false)";

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct IndexedFilters {
    /// The start of a type's name, such as `issue.comment`.
    filter_type: Option<String>,
    filter_event_source_id: Option<String>,
    /// A project's key or a repository's `owner/name`.
    scope: Option<String>,
    /// A whole `ref`: the events of the item that has or had it.
    #[serde(rename = "ref")]
    subject_url: Option<String>,
    /// The actor's login.
    filter_actor: Option<String>,
    /// Dated at or after this.
    since: Option<Timestamp>,
    /// Dated before this.
    until: Option<Timestamp>,
    /// Only the events that failed validation, or only those that did not.
    invalid: Option<bool>,
}

impl From<IndexedFilters> for Selection {
    fn from(filters: IndexedFilters) -> Self {
        Self {
            types: None,
            type_prefix: filters.filter_type,
            source_id: filters.filter_event_source_id,
            scope: filters.scope,
            is_valid: filters.invalid.map(|invalid| !invalid),
            since: filters.since,
            until: filters.until,
            subject_url: filters.subject_url,
            actor_login: filters.filter_actor,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct ContentFilters {
    /// Part of the `ref`.
    filter_ref: Option<String>,
    /// Text in the item's key, title or body, or in the comment.
    q: Option<String>,
    /// A filter expression. An event on which it fails does not match.
    filter: Option<String>,
    /// Only what the source's own account did, wrote, is assigned, or is named in.
    #[serde(default)]
    mine: bool,
}

pub struct Matcher {
    /// Both in lower case.
    in_ref: Option<String>,
    in_text: Option<String>,
    expressions: Vec<Scan>,
    logins: HashMap<SourceId, Option<String>>,
}

impl ContentFilters {
    /// `None` if every event would match.
    pub fn compile(self, snapshot: &Snapshot) -> ApiResult<Option<Matcher>> {
        let sources = self
            .filter
            .as_deref()
            .into_iter()
            .chain(self.mine.then_some(MINE));
        let expressions = sources.map(Filter::parse).collect::<Result<Vec<_>, _>>();
        let expressions = expressions.map_err(refuse_filter)?;
        if self.filter_ref.is_none() && self.q.is_none() && expressions.is_empty() {
            return Ok(None);
        }
        Ok(Some(Matcher {
            in_ref: self.filter_ref.map(|text| text.to_lowercase()),
            in_text: self.q.map(|text| text.trim().to_lowercase()),
            expressions: expressions.into_iter().map(Scan::new).collect(),
            logins: snapshot.source_logins()?,
        }))
    }
}

fn refuse_filter(cause: impl Display) -> ApiError {
    ApiError::bad_request(format!("filter: {cause}"))
}

impl Matcher {
    /// Fails once the expression has proved too costly to go on with.
    pub fn matches(&mut self, head: &EventHead, json: &[u8]) -> ApiResult<bool> {
        let me = self
            .logins
            .get(&head.partition.source_id)
            .and_then(Option::as_deref);
        for expression in &mut self.expressions {
            if expression.matches(json, me).map_err(refuse_filter)? != Ok(true) {
                return Ok(false);
            }
        }
        Ok(self.has_texts(json))
    }

    fn has_texts(&self, json: &[u8]) -> bool {
        if self.in_ref.is_none() && self.in_text.is_none() {
            return true;
        }
        let Ok(event) = serde_json::from_slice::<Searched>(json) else {
            return false;
        };
        let holds = |text: &str, wanted: &String| text.to_lowercase().contains(wanted);
        self.in_ref
            .as_ref()
            .is_none_or(|wanted| holds(&event.subject_url, wanted))
            && self
                .in_text
                .as_ref()
                .is_none_or(|wanted| event.payload.texts().any(|it| holds(it, wanted)))
    }
}

#[derive(Deserialize)]
struct Searched<'a> {
    #[serde(rename = "ref", borrow)]
    subject_url: Cow<'a, str>,
    payload: SearchedPayload,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SearchedPayload {
    #[serde(alias = "pullRequest")]
    issue: Option<Texts>,
    #[serde(alias = "review")]
    comment: Option<Texts>,
    /// These three are a release's or a branch's key, title and body.
    #[serde(alias = "ref")]
    tag_name: Option<String>,
    name: Option<String>,
    body: Option<String>,
}

#[derive(Deserialize)]
struct Texts {
    number: Option<String>,
    title: Option<String>,
    body: Option<String>,
}

impl SearchedPayload {
    fn texts(&self) -> impl Iterator<Item = &String> {
        let nested = self.issue.iter().chain(&self.comment);
        let nested = nested.flat_map(|it| [&it.number, &it.title, &it.body]);
        nested
            .chain([&self.tag_name, &self.name, &self.body])
            .flatten()
    }
}
