//! A source's stored events, found by the issue that they are about.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Deserialize;
use serde_json::Value;

use crate::event::{SourceId, Timestamp};
use crate::store::{EventHead, Seq, Store, StoreError};

/// An event as it is served. It is not read into the typed form, which an invalid one may not fit.
pub struct Stored {
    pub id: String,
    pub at: Timestamp,
    pub json: Value,
}

/// Arrival numbers only, so that a million events take a few megabytes.
#[derive(Default)]
pub struct StoredIssue {
    arrivals: Vec<Seq>,
    /// Whether the source, as it is set now, wants any of them.
    pub is_wanted: bool,
}

impl Stored {
    /// The issue's key as of the event, and what follows that in the event's id.
    pub fn id_parts(&self) -> (&str, &str) {
        match self.id.match_indices('-').nth(1) {
            Some((dash, _)) => (&self.id[..dash], &self.id[dash + 1..]),
            None => (&self.id, ""),
        }
    }

    pub fn text(&self, pointer: &str) -> Option<&str> {
        let text = self.json.pointer(pointer)?.as_str();
        text.filter(|it| !it.is_empty())
    }
}

impl StoredIssue {
    /// In the order of storing.
    pub fn load(mut self, store: &Store) -> Result<Vec<Stored>, StoreError> {
        let snapshot = store.read()?;
        self.arrivals.sort_unstable();
        let mut events = Vec::new();
        for arrival in self.arrivals {
            // Retention may have removed it meanwhile.
            if let Some(event) = snapshot.event_at(arrival)? {
                let json: Value = serde_json::from_slice(&event.json)?;
                events.push(Stored {
                    id: json["sourceEventId"]
                        .as_str()
                        .unwrap_or_default()
                        .to_owned(),
                    at: event.head.timestamp,
                    json,
                });
            }
        }
        Ok(events)
    }
}

/// By Jira's id of the issue. Events that name none are under the empty id.
pub fn by_issue(
    store: &Store,
    source_id: &SourceId,
    is_wanted: impl Fn(&EventHead) -> bool,
) -> Result<BTreeMap<String, StoredIssue>, StoreError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Envelope {
        source_data: SourceData,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct SourceData {
        jira_id: String,
    }

    let mut issues = BTreeMap::<String, StoredIssue>::new();
    store.read()?.scan(
        Some(source_id),
        |_| true,
        |head, json| {
            let id = serde_json::from_slice(json).map(|it: Envelope| it.source_data.jira_id);
            let issue = issues.entry(id.unwrap_or_default()).or_default();
            issue.arrivals.push(head.seq);
            issue.is_wanted |= is_wanted(head);
            ControlFlow::Continue(())
        },
    )?;
    Ok(issues)
}
