//! Asks many subscriptions' rules about one event, reading the event once, and only if one of
//! them could want it.

use std::collections::HashMap;

use crate::event::EventType;
use crate::filter::{Filter, FilterSet};
use crate::store::routing::Rule;
use crate::store::{EventHead, Snapshot, SourceFacts, StoreError};

pub(super) struct Rules {
    all: Vec<Compiled>,
    filters: FilterSet,
    by_type: HashMap<EventType, Vec<usize>>,
}

struct Compiled {
    subscription_id: u64,
    rule: Rule,
    /// Its place in the set. A saved filter fails to parse only if another release saved it.
    filter: Result<usize, String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Verdict {
    Match,
    NoMatch,
    Error(String),
}

impl Rules {
    pub fn new(rules: impl IntoIterator<Item = (u64, Rule)>) -> Self {
        let (mut all, mut filters) = (Vec::new(), Vec::new());
        let mut by_type: HashMap<_, Vec<_>> = HashMap::new();
        for (subscription_id, rule) in rules {
            for &event_type in EventType::ALL {
                if rule.event_types.is_empty() || rule.event_types.contains(&event_type) {
                    by_type.entry(event_type).or_default().push(all.len());
                }
            }
            let filter = Filter::parse(&rule.filter_expression).map(|filter| {
                filters.push(filter);
                filters.len() - 1
            });
            all.push(Compiled {
                subscription_id,
                rule,
                filter: filter.map_err(|error| error.to_string()),
            });
        }
        Self {
            all,
            filters: FilterSet::new(filters),
            by_type,
        }
    }

    /// Whether any rule applies to an event that arrived after `seq`.
    pub fn reach_beyond(&self, seq: u64) -> bool {
        self.all.iter().any(|it| it.rule.through_seq > seq)
    }

    pub fn could_want(&self, head: &EventHead, source: &SourceFacts) -> bool {
        self.candidates(head, source).next().is_some()
    }

    /// The subscriptions that match the event, and those whose filter fails on it.
    pub fn judge(
        &self,
        head: &EventHead,
        source: &SourceFacts,
        json: &[u8],
    ) -> Vec<(u64, Verdict)> {
        let (reading, me) = (self.filters.read(json), source.login.as_deref());
        let verdict = |it: &Compiled| match it.filter.as_ref().map(|&at| reading.matches(at, me)) {
            Ok(Ok(false)) => None,
            Ok(Ok(true)) => Some((it.subscription_id, Verdict::Match)),
            Ok(Err(error)) => Some((it.subscription_id, Verdict::Error(error.to_string()))),
            Err(error) => Some((it.subscription_id, Verdict::Error(error.clone()))),
        };
        self.candidates(head, source).filter_map(verdict).collect()
    }

    /// The verdict on a stored event, where there is a single rule.
    pub fn judge_again(&self, snapshot: &Snapshot, seq: u64) -> Result<Verdict, StoreError> {
        let Some(event) = snapshot.event_at(seq)? else {
            return Ok(Verdict::NoMatch);
        };
        let source = SourceFacts::of(snapshot, &event.head.stream.source_id)?;
        let verdict = self.judge(&event.head, &source, &event.json).pop();
        Ok(verdict.map_or(Verdict::NoMatch, |(_, verdict)| verdict))
    }

    fn candidates(
        &self,
        head: &EventHead,
        source: &SourceFacts,
    ) -> impl Iterator<Item = &Compiled> {
        let of_type = self
            .by_type
            .get(&head.stream.event_type)
            .into_iter()
            .flatten();
        of_type
            .map(|&index| &self.all[index])
            .filter(|Compiled { rule, .. }| {
                head.seq > rule.after_seq
                    && head.seq <= rule.through_seq
                    && rule.start.admits(head.timestamp, source.clock_skew_millis)
            })
    }
}

/// What is known of each source, looked up once.
#[derive(Default)]
pub(super) struct KnownSources(Vec<(String, SourceFacts)>);

impl KnownSources {
    pub fn of(
        &mut self,
        snapshot: &Snapshot,
        head: &EventHead,
    ) -> Result<&SourceFacts, StoreError> {
        let id = &head.stream.source_id;
        let index = self
            .0
            .iter()
            .position(|(known, _)| known == id)
            .unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((id.clone(), SourceFacts::of(snapshot, id)?));
        }
        Ok(&self.0[index].1)
    }
}
