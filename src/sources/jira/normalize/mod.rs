//! Turns an issue, its changelog and its comments into events. It does no I/O and reads no clock.

mod source_data;
mod triggers;

use std::borrow::Cow;

use self::source_data::{Name, SourceData};
use self::triggers::{entry_payload, triggers};
use super::adf::PlainText;
use super::extra_fields::ExtraFields;
use super::history::{CurrentText, History, Moment, Person};
use super::statuses::{DONE, StatusCategories};
use super::wire::{Comment, Entry, Issue, User};
use crate::event::{
    Actor, IssueCommentPayload, IssuePayload, ItemState, NewEvent, NormalizedComment,
    NormalizedIssue, Payload, RawJson, Timestamp,
};

/// What is known of the site that an issue is on.
pub struct Site<'a> {
    /// Without a trailing slash.
    pub url: &'a str,
    pub statuses: &'a StatusCategories,
    pub extra_fields: &'a ExtraFields,
}

/// Something that gives events: a creation, a changelog entry, a comment, or an edit of one.
pub struct Activity<'a> {
    /// Unique within the issue. It holds neither the key nor an event's number, which can change.
    pub id: &'a str,
    pub at: Timestamp,
    /// The project that the issue was in.
    pub project_key: &'a str,
}

/// The events of each activity that `wanted` accepts, oldest first.
pub fn normalize(
    issue: &Issue,
    site: &Site<'_>,
    wanted: impl FnMut(Activity<'_>) -> bool,
) -> Vec<NewEvent> {
    let description = issue
        .fields
        .description
        .as_deref()
        .map(|it| PlainText::from_json(it).text);
    let text = CurrentText {
        description: description.filter(|it| !it.is_empty()),
        extras: site
            .extra_fields
            .all()
            .iter()
            .map(|it| it.current_elements(issue))
            .collect(),
    };
    let history = History::rebuild(issue, &text, site.extra_fields, site.statuses);
    let has_undated_entries = history.entries.len() < issue.entries().len();
    let mut normalizer = Normalizer {
        issue,
        site,
        history: &history,
        is_incomplete: issue.lacks_entries() || issue.lacks_comments() || has_undated_entries,
        wanted,
        events: Vec::new(),
    };
    normalizer.add_creation();
    for (index, (entry, moment)) in history.entries.iter().enumerate() {
        normalizer.add_entry(&entry_id(&history, index), entry, moment);
    }
    for comment in issue.comments() {
        normalizer.add_comment(comment);
    }
    let mut events = normalizer.events;
    events.sort_by_cached_key(|it| it.timestamp);
    events
}

/// Jira need not give an entry an id. Then its time serves, and its place among those of that time.
fn entry_id<'a>(history: &History<'a>, index: usize) -> Cow<'a, str> {
    let (entry, moment) = &history.entries[index];
    entry.id.get().map(Cow::from).unwrap_or_else(|| {
        let earlier = history.entries[..index].iter().rev();
        let place = earlier.take_while(|(_, it)| it.at == moment.at).count();
        format!("at{}n{place}", moment.at.as_millis()).into()
    })
}

struct Normalizer<'a, Wanted> {
    issue: &'a Issue,
    site: &'a Site<'a>,
    history: &'a History<'a>,
    is_incomplete: bool,
    wanted: Wanted,
    events: Vec<NewEvent>,
}

impl<'a, Wanted: FnMut(Activity<'_>) -> bool> Normalizer<'a, Wanted> {
    fn add_creation(&mut self) {
        let moment = &self.history.creation;
        if self.wants("created", moment.at, moment) {
            let actor =
                actor_of(&self.issue.fields.creator).or(moment.state.reporter.map(Actor::from));
            self.add("created", moment.at, moment, actor, |issue, _| {
                Payload::IssueCreated(IssuePayload { issue })
            });
        }
    }

    fn add_entry(&mut self, id: &str, entry: &Entry, moment: &'a Moment<'a>) {
        let triggers = triggers(entry, moment.at, self.site);
        if triggers.is_empty() || !self.wants(id, moment.at, moment) {
            return;
        }
        for (index, trigger) in triggers.iter().enumerate() {
            let id = if triggers.len() == 1 {
                Cow::from(id)
            } else {
                format!("{id}-{index}").into()
            };
            self.add(
                &id,
                moment.at,
                moment,
                actor_of(&entry.author),
                |issue, data| entry_payload(trigger, entry, issue, data),
            );
        }
    }

    fn add_comment(&mut self, comment: &Comment) {
        let id = format!("comment-{}", comment.id.as_str());
        let created = comment.created.0;
        self.add_comment_event(
            comment,
            &id,
            created,
            &comment.author,
            Payload::IssueCommentCreated,
        );
        if let Some(edited) = comment.updated.map(|it| it.0).filter(|it| *it > created) {
            let id = format!("{id}-updated-{}", edited.as_millis());
            let editor = if comment.update_author.is_some() {
                &comment.update_author
            } else {
                &comment.author
            };
            self.add_comment_event(comment, &id, edited, editor, Payload::IssueCommentUpdated);
        }
    }

    fn add_comment_event(
        &mut self,
        comment: &Comment,
        id: &str,
        at: Timestamp,
        actor: &Option<User>,
        payload: fn(IssueCommentPayload) -> Payload,
    ) {
        let moment = self.history.at(at);
        if !self.wants(id, at, moment) {
            return;
        }
        self.add(id, at, moment, actor_of(actor), |issue, data| {
            let plain = comment.body.as_deref().map(PlainText::from_json);
            let (body, mentions) = plain.map(|it| (it.text, it.mentions)).unzip();
            data.mentions = Some(mentions.unwrap_or_default());
            let comment = Some(NormalizedComment {
                id: comment.id.get().map(str::to_owned),
                body,
                url: Some(format!(
                    "{}?focusedCommentId={}",
                    issue.url,
                    comment.id.as_str()
                )),
                author: actor_of(&comment.author),
                created_at: Some(comment.created.0),
                updated_at: Some(comment.updated.unwrap_or(comment.created).0),
                restricted: Some(comment.is_restricted()),
            });
            payload(IssueCommentPayload { issue, comment })
        });
    }

    fn wants(&mut self, id: &str, at: Timestamp, moment: &Moment<'_>) -> bool {
        (self.wanted)(Activity {
            id,
            at,
            project_key: moment.state.project_key,
        })
    }

    fn add(
        &mut self,
        id: &str,
        at: Timestamp,
        moment: &'a Moment<'a>,
        actor: Option<Actor>,
        payload: impl FnOnce(NormalizedIssue, &mut SourceData<'a>) -> Payload,
    ) {
        let mut data = self.source_data(moment, at);
        let is_done = data
            .status
            .as_ref()
            .is_some_and(|it| it.category_key == Some(DONE));
        let state = &moment.state;
        let url = [self.site.url, "/browse/", state.key].concat();
        let issue = NormalizedIssue {
            number: state.key.to_owned(),
            title: state.summary.unwrap_or_default().to_owned(),
            url: url.clone(),
            state: if is_done {
                ItemState::Closed
            } else {
                ItemState::Open
            },
            body: state.description.map(str::to_owned),
            state_detail: state.status.text.map(str::to_owned),
            milestone: None,
            author: state.reporter.map(Actor::from),
            assignees: state.assignee.map(Actor::from).into_iter().collect(),
            labels: state.labels.iter().map(|it| (*it).to_owned()).collect(),
            created_at: Some(self.history.creation.at),
            updated_at: Some(moment.at),
            closed_at: self.history.closed_at(moment, at),
        };
        self.events.push(NewEvent {
            source_event_id: [state.key, "-", id].concat(),
            subject_url: url,
            timestamp: at,
            actor,
            payload: payload(issue, &mut data),
            source_data: RawJson::of(&data),
        });
    }

    fn source_data(&self, moment: &'a Moment<'a>, at: Timestamp) -> SourceData<'a> {
        let (state, extras) = (&moment.state, self.site.extra_fields);
        let extra_field = |place: &usize| {
            (
                extras.all()[*place].name.as_str(),
                &state.extras[*place][..],
            )
        };
        SourceData {
            jira_id: self.issue.id.as_str(),
            project: source_data::Project {
                key: state.project_key,
                name: state.project_name,
            },
            issue_type: Name::of(state.issue_type),
            status: state.status.is_set().then(|| source_data::Status {
                name: state.status.text,
                category_key: self
                    .site
                    .statuses
                    .category(state.status.id, state.status.text),
            }),
            priority: Name::of(state.priority),
            resolution: Name::of(state.resolution),
            due_date: state.due_date,
            components: &state.components,
            fix_versions: &state.fix_versions,
            extra_fields: extras.places_at(at).iter().map(extra_field).collect(),
            previous_assignee: None,
            mentions: None,
            history_incomplete: self.is_incomplete,
        }
    }
}

fn actor_of(user: &Option<User>) -> Option<Actor> {
    user.as_ref().and_then(Person::of_user).map(Actor::from)
}

impl From<Person<'_>> for Actor {
    fn from(person: Person<'_>) -> Self {
        Self {
            login: person.login.map(str::to_owned),
            display_name: person.display_name.map(str::to_owned),
            avatar_url: person.avatar_url.map(str::to_owned),
            url: None,
        }
    }
}
