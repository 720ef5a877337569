//! Puts changelog entries in the order in which they happened.
//!
//! Imports leave entries that share an instant, with ids in any order. Their values tell the truth:
//! each entry's `to` is the next one's `from`.

use std::collections::HashMap;

use super::{Field, State, Value, labels_of};
use crate::event::Timestamp;
use crate::sources::jira::wire::{Entry, Item};

/// How many placings are tried for one instant before the best order so far is taken.
const MAX_TRIES: usize = 5_000;
/// More entries than this at one instant stay in the order of their ids.
const MAX_TIED: usize = 100;

/// Sorts by instant, then by how the values chain up, then by id. Undated entries are left out.
pub fn oldest_first<'a>(entries: &'a [Entry], current: &State<'a>) -> Vec<(Timestamp, &'a Entry)> {
    let mut ordered: Vec<_> = entries
        .iter()
        .filter_map(|it| Some((it.created?.0, it)))
        .collect();
    // Of two numbers, the shorter is the smaller.
    ordered.sort_by_key(|(at, entry)| (*at, entry.id.as_str().len(), entry.id.as_str()));
    if ordered.windows(2).all(|pair| pair[0].0 != pair[1].0) {
        return ordered;
    }
    let mut later = Later {
        current,
        values: HashMap::new(),
    };
    for tied in ordered.chunk_by_mut(|left, right| left.0 == right.0).rev() {
        if (2..=MAX_TIED).contains(&tied.len()) {
            let mut search = Search::new(tied.iter().map(|(_, entry)| *entry).collect());
            search.extend(&mut later, 0);
            for (slot, entry) in tied.iter_mut().rev().zip(search.best) {
                slot.1 = entry;
            }
        }
        for (_, entry) in tied.iter().rev() {
            later.step_back(entry, &mut Vec::new());
        }
    }
    ordered
}

/// Looks for the order with the fewest broken links, placing the newest entry first.
struct Search<'a> {
    unplaced: Vec<&'a Entry>,
    placed: Vec<&'a Entry>,
    best: Vec<&'a Entry>,
    best_breaks: usize,
    tries: usize,
}

impl<'a> Search<'a> {
    fn new(unplaced: Vec<&'a Entry>) -> Self {
        Self {
            unplaced,
            placed: Vec::new(),
            best: Vec::new(),
            best_breaks: usize::MAX,
            tries: 0,
        }
    }

    fn extend(&mut self, later: &mut Later<'a, '_>, breaks: usize) {
        if self.unplaced.is_empty() {
            (self.best, self.best_breaks) = (self.placed.clone(), breaks);
            return;
        }
        // Those that fit come first, and among equals the highest id.
        let mut candidates: Vec<(usize, usize)> = (0..self.unplaced.len())
            .rev()
            .map(|index| (breaks + later.breaks_of(self.unplaced[index]), index))
            .collect();
        candidates.sort_by_key(|(breaks, _)| *breaks);
        for (breaks, index) in candidates {
            if breaks >= self.best_breaks || self.tries >= MAX_TRIES {
                return;
            }
            self.tries += 1;
            let entry = self.unplaced.remove(index);
            let mut replaced = Vec::new();
            later.step_back(entry, &mut replaced);
            self.placed.push(entry);
            self.extend(later, breaks);
            self.placed.pop();
            later.restore(replaced);
            self.unplaced.insert(index, entry);
        }
    }
}

/// A field, and for versions and components also the element: each has a chain of its own.
type Chain<'a> = (&'a str, Option<&'a str>);
type Replaced<'a> = Vec<(Chain<'a>, Option<Value<'a>>)>;

/// The value that each field has just after the entries that are still to be placed.
struct Later<'a, 'state> {
    current: &'state State<'a>,
    values: HashMap<Chain<'a>, Value<'a>>,
}

impl<'a> Later<'a, '_> {
    fn breaks_of(&self, entry: &'a Entry) -> usize {
        entry
            .items
            .iter()
            .filter(|item| !self.follows(item))
            .count()
    }

    fn follows(&self, item: &'a Item) -> bool {
        let (field, after) = (Field::of(item), Value::after(item));
        let later = self.values.get(&chain_of(item)).copied();
        let current = self.current;
        let text = |text| Value { id: None, text };
        let holds = |elements: &[Value<'_>]| {
            let element = if after.is_set() {
                after
            } else {
                Value::before(item)
            };
            elements.iter().any(|it| it.is_same(element))
        };
        match (field, later) {
            (Field::Labels, Some(later)) => sorted(labels_of(later)) == sorted(labels_of(after)),
            (Field::Labels, None) => {
                sorted(current.labels.iter().copied()) == sorted(labels_of(after))
            }
            (Field::Comment, _) => true,
            (_, Some(later)) => later.is_same(after),
            (Field::Status, None) => current.status.is_same(after),
            (Field::Resolution, None) => current.resolution.is_same(after),
            (Field::Priority, None) => current.priority.is_same(after),
            (Field::IssueType, None) => current.issue_type.is_same(after),
            (Field::Summary, None) => text(current.summary).is_same(after),
            (Field::Description, None) => text(current.description).is_same(after),
            (Field::Key, None) => text(Some(current.key)).is_same(after),
            (Field::DueDate, None) => current.due_date == after.id,
            (Field::Assignee, None) => current.assignee.and_then(|it| it.login) == after.id,
            (Field::FixVersions, None) => holds(&current.fix_versions) == after.is_set(),
            (Field::Components, None) => holds(&current.components) == after.is_set(),
            (_, None) => true,
        }
    }

    fn step_back(&mut self, entry: &'a Entry, replaced: &mut Replaced<'a>) {
        for item in entry.items.iter().rev() {
            let chain = chain_of(item);
            replaced.push((chain, self.values.insert(chain, Value::before(item))));
        }
    }

    fn restore(&mut self, replaced: Replaced<'a>) {
        for (chain, value) in replaced.into_iter().rev() {
            match value {
                Some(value) => self.values.insert(chain, value),
                None => self.values.remove(&chain),
            };
        }
    }
}

fn chain_of(item: &Item) -> Chain<'_> {
    let element = item.to.get().or(item.from.get());
    let field = item.field_id.get().unwrap_or(item.field.as_str());
    (
        field,
        element.filter(|_| Field::of(item).changes_by_element()),
    )
}

fn sorted<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut labels: Vec<_> = labels.collect();
    labels.sort_unstable();
    labels
}
