//! Subscriptions, their replays, and how far the matcher has come.

use serde::{Deserialize, Serialize};

use super::rows::{self, REPLAYS, SUBSCRIPTIONS};
use crate::event::{EventType, Timestamp};
use crate::routing::{Start, Subscription};
use crate::store::tables::Counter;
use crate::store::{Read, Result, Transaction};

/// A subscription, with what it was for the events that the matcher has yet to see.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionRecord {
    pub subscription: Subscription,
    /// It applies, as it is now, to the events that arrived after this one.
    pub after_seq: u64,
    #[serde(default)]
    pub earlier: Vec<Rule>,
}

/// What a subscription wants of the events in one stretch of the order of arrival.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub after_seq: u64,
    pub through_seq: u64,
    pub event_types: Vec<EventType>,
    pub filter_expression: String,
    pub start: Start,
}

/// A request to route stored events, and what is left of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    pub subscription_id: u64,
    pub id: u64,
    pub dated_from: Timestamp,
    /// The start that `dated_from` replaced.
    pub old_start: Start,
    pub after_seq: u64,
    pub through_seq: u64,
}

impl SubscriptionRecord {
    /// As [`Self::rule`], also for the events that arrived before the last edit.
    pub fn rule_for_any_arrival(&self) -> Rule {
        Rule {
            after_seq: 0,
            ..self.rule()
        }
    }

    /// The subscription as it is now, whether or not it is enabled.
    pub fn rule(&self) -> Rule {
        Rule {
            after_seq: self.after_seq,
            through_seq: u64::MAX,
            event_types: self.subscription.event_types.clone(),
            filter_expression: self.subscription.filter_expression.clone(),
            start: self.subscription.start(),
        }
    }
}

/// In order of creation.
pub fn subscriptions(view: &impl Read) -> Result<Vec<Subscription>> {
    let records = subscription_records(view)?.into_iter();
    Ok(records.map(|it| it.subscription).collect())
}

pub fn subscription(view: &impl Read, id: u64) -> Result<Option<Subscription>> {
    Ok(subscription_record(view, id)?.map(|it| it.subscription))
}

pub fn subscription_records(view: &impl Read) -> Result<Vec<SubscriptionRecord>> {
    rows::values(view, SUBSCRIPTIONS, &[])
}

pub fn subscription_record(view: &impl Read, id: u64) -> Result<Option<SubscriptionRecord>> {
    rows::get(view, SUBSCRIPTIONS, &[id])
}

/// Ids are never used twice, since delivery ids are made from them.
pub fn new_subscription_id(tx: &mut Transaction) -> Result<u64> {
    Counter::SUBSCRIPTION_ID.next(tx)
}

pub fn put_subscription(tx: &mut Transaction, record: &SubscriptionRecord) -> Result<()> {
    Counter::GENERATION.next(tx)?;
    rows::put(tx, SUBSCRIPTIONS, &[record.subscription.id], record)
}

/// Leaves its ledger entries to [`sweep_deleted`](super::sweep_deleted).
pub fn remove_subscription(tx: &mut Transaction, id: u64) -> Result<()> {
    Counter::GENERATION.next(tx)?;
    for replay in replays(tx, id)? {
        rows::remove(tx, REPLAYS, &[id, replay.id])?;
    }
    rows::remove(tx, SUBSCRIPTIONS, &[id])
}

pub fn subscription_exists(view: &impl Read, id: u64) -> Result<bool> {
    rows::contains(view, SUBSCRIPTIONS, &[id])
}

/// Changes whenever any subscription does.
pub fn generation(view: &impl Read) -> Result<u64> {
    Counter::GENERATION.get(view)
}

/// Every event up to this one has been matched.
pub fn matched_through(view: &impl Read) -> Result<u64> {
    Counter::MATCHED_THROUGH.get(view)
}

pub fn set_matched_through(tx: &mut Transaction, seq: u64) -> Result<()> {
    Counter::MATCHED_THROUGH.set(tx, seq)
}

pub fn replays(view: &impl Read, subscription_id: u64) -> Result<Vec<Replay>> {
    rows::values(view, REPLAYS, &[subscription_id])
}

pub fn all_replays(view: &impl Read) -> Result<Vec<Replay>> {
    rows::values(view, REPLAYS, &[])
}

pub fn new_replay_id(tx: &mut Transaction) -> Result<u64> {
    Counter::REPLAY_ID.next(tx)
}

/// Removes it instead if nothing is left of it.
pub fn put_replay(tx: &mut Transaction, replay: &Replay) -> Result<()> {
    let key = [replay.subscription_id, replay.id];
    if replay.after_seq < replay.through_seq {
        rows::put(tx, REPLAYS, &key, replay)
    } else {
        rows::remove(tx, REPLAYS, &key)
    }
}
