//! Sending one event down one route, and recording how it went.
//!
//! Each run is durable before the subscription's next one begins, so a crash repeats at most the
//! one in flight. One that the disk refuses to record is remembered, and is not made again.

use std::time::Instant;

use super::engine::Engine;
use super::routes::{Backlog, OutgoingEvent, Report};
use super::tables::{self as db, Hold};
use super::{
    Delivery, DeliveryId, DeliveryStatus, Failure, FailureKind, OutcomeStatus, Route, RouteOutcome,
    Subscription,
};
use crate::base::clock;
use crate::store::{Seq, Snapshot, StoreError, Transaction};

pub(super) struct Attempt<'a> {
    pub engine: &'a Engine,
    pub subscription: &'a Subscription,
    /// As it was before this run.
    pub delivery: &'a Delivery,
    pub route: &'a Route,
    pub seq: Seq,
}

#[derive(Clone)]
pub(super) struct FinishedRun {
    /// `None` if the route was never reached.
    outcome: Option<RouteOutcome>,
    failure: Option<Failure>,
}

impl Attempt<'_> {
    pub fn make(&self, snapshot: Snapshot) -> Result<(), StoreError> {
        let event = snapshot.event_at(self.seq);
        // A snapshot that a hung route held would keep the store from reusing space.
        drop(snapshot);
        let key = (self.subscription.id, self.seq, self.route.id.clone());
        let remembered = self.engine.unrecorded.lock().get(&key).cloned();
        let run = match (remembered, event) {
            (Some(run), _) => run,
            (None, Ok(Some(event))) => self.send(&event.json),
            (None, Ok(None)) => {
                return self
                    .engine
                    .write_lazily(|tx| db::forget_event(tx, self.seq));
            }
            (None, Err(StoreError::Corrupt(cause))) => Failure::unreadable_event(cause).into(),
            (None, Err(error)) => return Err(error),
        };
        if run
            .failure
            .as_ref()
            .is_some_and(|it| it.kind == FailureKind::Interrupted)
        {
            return Ok(());
        }
        self.engine
            .unrecorded
            .lock()
            .insert(key.clone(), run.clone());
        if self.engine.write(|tx| self.record(tx, run))? {
            self.engine.unrecorded.lock().remove(&key);
        }
        Ok(())
    }

    fn send(&self, event_json: &[u8]) -> FinishedRun {
        let outgoing = match OutgoingEvent::open(self.subscription, event_json) {
            Ok(outgoing) => outgoing,
            Err(failure) => return failure.into(),
        };
        let (route, context) = (self.route, &self.engine.context);
        let (started_at, stopwatch) = (clock::now(), Instant::now());
        let delivery_id = DeliveryId::new(&outgoing.envelope, self.subscription.id, &route.id);
        let Report {
            failure, answer, ..
        } = outgoing.send(route, &delivery_id, Some(self), context);
        let failure = failure.map(|it| {
            self.delivery
                .doubt_offline(it, self.engine.last_online_at())
        });
        let outcome = RouteOutcome {
            attempt: self.delivery.attempt_count + 1,
            route_id: route.id.clone(),
            route_type: route.kind.name().to_owned(),
            delivery_id,
            status: match failure.as_ref().map(|it| it.kind) {
                None => OutcomeStatus::Completed,
                Some(FailureKind::Offline) => OutcomeStatus::Offline,
                Some(_) => OutcomeStatus::Failed,
            },
            started_at,
            duration_ms: stopwatch.elapsed().as_millis() as u64,
            error_message: failure.as_ref().map(|it| it.message.clone()),
            answer,
        };
        FinishedRun {
            outcome: Some(outcome),
            failure,
        }
    }

    /// False if a disk error has undone the delivery, which the matcher will then make again.
    fn record(&self, tx: &mut Transaction, run: FinishedRun) -> Result<bool, StoreError> {
        let (id, now) = (self.subscription.id, clock::now());
        // The routes may have been edited meanwhile.
        let Some(Subscription { routing, .. }) = db::subscription(tx, id)? else {
            return Ok(true);
        };
        let Some(mut delivery) = db::delivery_of(tx, self.seq, id)? else {
            return Ok(!tx.has_event_at(self.seq)?);
        };
        run.outcome.into_iter().for_each(|it| delivery.note(it));
        let ends_attempt = match run.failure {
            Some(_) => delivery.status.is_open() && routing.iter().any(|it| it.id == self.route.id),
            None => delivery.next_run(&routing).is_none(),
        };
        if ends_attempt {
            delivery.end_attempt(run.failure.as_ref(), now, fastrand::f64());
        }
        if let Some(failure) = run.failure {
            if delivery.status == DeliveryStatus::Exhausted {
                tracing::warn!(
                    "subscription {id} gave up on a delivery: {}",
                    failure.message
                );
            }
            if let FailureKind::RateLimited { .. } = failure.kind
                && let Some((receiver, until)) =
                    self.engine.receiver_of(self.route).zip(delivery.due_at)
            {
                db::put_hold(tx, receiver, Hold { since: now, until })?;
            }
        }
        db::put_delivery(tx, &mut delivery).map(|()| true)
    }
}

impl From<Failure> for FinishedRun {
    fn from(failure: Failure) -> Self {
        Self {
            outcome: None,
            failure: Some(failure),
        }
    }
}

/// If the store cannot be read, the delivery seems alone, and recording it reports the fault.
impl Backlog for Attempt<'_> {
    fn own_ticket(&self) -> u64 {
        self.delivery.ticket
    }

    fn last_ticket(&self) -> u64 {
        let snapshot = self.engine.store.read();
        let tally = snapshot.and_then(|it| db::tally(&it, self.subscription.id));
        tally.map_or(self.own_ticket(), |it| it.last_ticket)
    }

    fn count(&self, after: u64, through: u64) -> u64 {
        let waits = |it: &&Delivery| {
            it.ticket > after && it.ticket <= through && it.next_event_for(&self.route.id).is_some()
        };
        let counted = self.engine.store.read().and_then(|snapshot| {
            let (id, mut seq, mut count) = (self.subscription.id, Seq::default(), 0);
            while let open @ [.., last] =
                &db::deliveries_after(&snapshot, id, &DeliveryStatus::OPEN, seq)?[..]
            {
                count += open.iter().filter(waits).count() as u64;
                seq = last.first_event();
            }
            Ok(count)
        });
        counted.unwrap_or(1)
    }
}
