//! Rebuilds what an issue looked like at each moment, by undoing its changelog.

mod change;
mod order;
mod state;

pub use change::{Field, Value, labels_of};
pub use state::{Person, State};

use super::extra_fields::{Element, ExtraFields};
use super::statuses::{DONE, StatusCategories};
use super::wire::{Entry, Issue};
use crate::event::Timestamp;

/// The time by which the changelog may trail `updated` for one and the same edit.
const STAMP_DELAY: std::time::Duration = std::time::Duration::from_secs(1);

/// An issue's creation and then each entry, oldest first.
pub struct History<'a> {
    pub creation: Moment<'a>,
    pub entries: Vec<(&'a Entry, Moment<'a>)>,
    /// Stands in for the entry that set the resolution, where there is none.
    resolution_date: Option<Timestamp>,
}

/// The issue just after its creation or an entry.
pub struct Moment<'a> {
    pub at: Timestamp,
    pub state: State<'a>,
    closed_at: Option<Timestamp>,
}

/// The current values that have to be turned into text before states can borrow them.
pub struct CurrentText {
    pub description: Option<String>,
    /// In the order of [`ExtraFields::all`].
    pub extras: Vec<Vec<Element>>,
}

impl<'a> History<'a> {
    pub fn rebuild(
        issue: &'a Issue,
        text: &'a CurrentText,
        extra_fields: &ExtraFields,
        statuses: &StatusCategories,
    ) -> Self {
        let mut state = State::current(issue, text);
        let ordered = order::oldest_first(issue.entries(), &state);
        catch_up(&mut state, &ordered, issue.updated(), extra_fields);

        let present_key = (state.key, state.project_key);
        let mut entries = Vec::with_capacity(ordered.len());
        for &(at, entry) in ordered.iter().rev() {
            let is_since_last_move = state.key == present_key.0;
            state.apply(entry, extra_fields);
            // A project's new key leaves no history, so the last move may name an outdated one.
            if is_since_last_move && number_of(state.key) == number_of(present_key.0) {
                (state.key, state.project_key) = present_key;
            }
            entries.push((
                entry,
                Moment {
                    at,
                    state: state.clone(),
                    closed_at: None,
                },
            ));
            state.undo(entry, extra_fields);
        }
        entries.reverse();

        let creation = Moment {
            at: issue.fields.created.0,
            state,
            closed_at: None,
        };
        let mut history = Self {
            creation,
            entries,
            resolution_date: None,
        };
        if !history.date_closings_by_resolution() {
            history.resolution_date = issue.fields.resolutiondate.map(|it| it.0);
            history.date_closings_by_status(statuses);
        }
        history
    }

    /// The moment in effect at that time.
    pub fn at(&self, time: Timestamp) -> &Moment<'a> {
        let past = self
            .entries
            .partition_point(|(_, moment)| moment.at <= time);
        self.entries[..past]
            .last()
            .map_or(&self.creation, |(_, moment)| moment)
    }

    /// The `closedAt` of an event at `time`, when `moment` is in effect.
    pub fn closed_at(&self, moment: &Moment<'_>, time: Timestamp) -> Option<Timestamp> {
        self.resolution_date
            .filter(|it| *it <= time)
            .or(moment.closed_at)
    }

    /// Answers whether any entry set a resolution.
    fn date_closings_by_resolution(&mut self) -> bool {
        let (mut closed_at, mut any) = (None, false);
        for (entry, moment) in &mut self.entries {
            if entry
                .items
                .iter()
                .any(|it| Field::of(it) == Field::Resolution)
            {
                closed_at = moment.state.resolution.is_set().then_some(moment.at);
                any |= closed_at.is_some();
            }
            moment.closed_at = closed_at;
        }
        any
    }

    fn date_closings_by_status(&mut self, statuses: &StatusCategories) {
        let later = self.entries.iter_mut().map(|(_, moment)| moment);
        let mut entered = None;
        for moment in std::iter::once(&mut self.creation).chain(later) {
            let Value { id, text } = moment.state.status;
            let is_done = statuses.category(id, text) == Some(DONE);
            entered = is_done.then(|| entered.unwrap_or(moment.at));
            moment.closed_at = entered;
        }
    }
}

fn number_of(issue_key: &str) -> Option<&str> {
    issue_key.rsplit('-').next()
}

/// Brings the fields up to date with a changelog that is newer than they are, as one is that was
/// paged through after the search, or that came beside a stale search hit.
fn catch_up<'a>(
    state: &mut State<'a>,
    ordered: &[(Timestamp, &'a Entry)],
    updated: Timestamp,
    extra_fields: &ExtraFields,
) {
    for &(at, entry) in ordered.iter().filter(|(at, _)| *at > updated) {
        let replaces_description = entry.items.iter().any(|item| {
            Field::of(item) == Field::Description
                && (at > updated + STAMP_DELAY || item.from_string.get() == state.description)
        });
        state.has_rich_description &= !replaces_description;
        state.apply(entry, extra_fields);
    }
}
