//! Creating, editing and deleting subscriptions.
//!
//! A change applies to the events that arrive after its commit. Those before it are matched by
//! the subscription as it was, however far the matcher lags.

use super::{CheckedDraft, Routing, Start, Subscription};
use crate::clock;
use crate::event::Timestamp;
use crate::store::routing::{self as db, Replay, Rule, SubscriptionRecord};
use crate::store::{StoreError, Transaction};

impl Routing {
    pub fn create(&self, draft: CheckedDraft) -> Result<Subscription, StoreError> {
        self.change(|tx| create_in(tx, draft))
    }

    /// `None` if there is no such subscription.
    pub fn update(&self, id: u64, draft: CheckedDraft) -> Result<Option<Subscription>, StoreError> {
        self.change(|tx| {
            let old = db::subscription_record(tx, id)?;
            old.map(|old| update_in(tx, old, draft)).transpose()
        })
    }

    /// Its ledger entries go with it. False if there is no such subscription.
    pub fn delete(&self, id: u64) -> Result<bool, StoreError> {
        self.change(|tx| {
            let exists = db::subscription_exists(tx, id)?;
            if exists {
                db::remove_subscription(tx, id)?;
                db::sweep_deleted(tx, id)?;
            }
            Ok(exists)
        })
    }

    pub(super) fn change<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.engine.write(work).inspect(|_| self.wake())
    }
}

/// Creates a subscription as part of a larger commit. Call [`Routing::wake`] after it.
pub fn create_in(tx: &mut Transaction, draft: CheckedDraft) -> Result<Subscription, StoreError> {
    let id = db::new_subscription_id(tx)?;
    let record = SubscriptionRecord {
        subscription: draft.into_subscription(id, None, clock::now()),
        after_seq: tx.last_seq()?,
        earlier: Vec::new(),
    };
    if record.subscription.process_events_from < record.subscription.created_on {
        request_replay(tx, &record, Start::Given(Timestamp::MAX))?;
    }
    db::put_subscription(tx, &record)?;
    Ok(record.subscription)
}

fn update_in(
    tx: &mut Transaction,
    old: SubscriptionRecord,
    draft: CheckedDraft,
) -> Result<Subscription, StoreError> {
    let last_seq = tx.last_seq()?;
    let matched_through = db::matched_through(tx)?;
    let ending = old.subscription.enabled.then(|| Rule {
        through_seq: last_seq,
        ..old.rule()
    });
    let is_needed = |rule: &Rule| rule.through_seq > rule.after_seq.max(matched_through);
    let earlier = old.earlier.into_iter().chain(ending).filter(is_needed);

    let old = old.subscription;
    let record = SubscriptionRecord {
        subscription: draft.into_subscription(old.id, Some(&old), clock::now()),
        after_seq: last_seq,
        earlier: earlier.collect(),
    };
    if record.subscription.process_events_from < old.process_events_from {
        request_replay(tx, &record, old.start())?;
    }
    db::put_subscription(tx, &record)?;
    Ok(record.subscription)
}

fn request_replay(
    tx: &mut Transaction,
    record: &SubscriptionRecord,
    old_start: Start,
) -> Result<(), StoreError> {
    let replay = Replay {
        subscription_id: record.subscription.id,
        id: db::new_replay_id(tx)?,
        dated_from: record.subscription.process_events_from,
        old_start,
        after_seq: 0,
        through_seq: record.after_seq,
    };
    db::put_replay(tx, &replay)
}
