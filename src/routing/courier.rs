//! Delivers one subscription's entries, one at a time, and records how each went.

use std::sync::Arc;
use std::thread;

use super::coordinator::{PAUSE_AFTER_FAULT, surviving_faults};
use super::engine::Engine;
use super::routes::{Line, Parcel, Report};
use super::{
    DeliveryStatus, Entry, Failure, FailureKind, OutcomeStatus, Route, RouteOutcome, Subscription,
};
use crate::clock;
use crate::event::Timestamp;
use crate::sources::last_online_at;
use crate::store::routing::{self as db, Gate, Turn};
use crate::store::{Read, StoreError, Transaction};

const COUNTED_AT_ONCE: usize = 500;
/// So many events behind one mean a catch-up, which a wait for the disk would hold up.
const CATCH_UP_EVENTS: u64 = 1_000;

/// False if the system has no thread to spare.
pub(super) fn start(engine: &Arc<Engine>, id: u64) -> bool {
    let shared = Arc::clone(engine);
    let mut busy = engine.busy.lock();
    let thread = thread::Builder::new().name("courier".into());
    match thread.spawn(move || run(&shared, id)) {
        Ok(_) => busy.insert(id),
        Err(error) => {
            tracing::error!("cannot deliver for subscription {id}: {error}");
            false
        }
    }
}

pub(super) fn next_turn(
    view: &impl Read,
    subscription: &Subscription,
    now: Timestamp,
) -> Result<Turn, StoreError> {
    let gate = if subscription.enabled {
        let replayed = db::replays(view, subscription.id)?
            .into_iter()
            .map(|it| it.after_seq);
        Gate::OpenThrough(replayed.min().unwrap_or(u64::MAX))
    } else {
        Gate::Disabled
    };
    db::next_turn(view, subscription.id, gate, now)
}

fn run(engine: &Engine, id: u64) {
    let delivered = surviving_faults("deliver", || {
        while !engine.is_stopping() && deliver_next(engine, id)? {}
        Ok(())
    });
    if delivered.is_none() {
        engine.outside.shutdown.sleep(PAUSE_AFTER_FAULT);
    }
    engine.busy.lock().remove(&id);
    engine.courier_ended.notify_all();
    engine.wake.notify_one();
}

/// False if nothing is due.
fn deliver_next(engine: &Engine, id: u64) -> Result<bool, StoreError> {
    let snapshot = engine.store.read()?;
    let Some(subscription) = db::subscription(&snapshot, id)? else {
        return Ok(false);
    };
    let Turn::Now(seq) = next_turn(&snapshot, &subscription, clock::now())? else {
        return Ok(false);
    };
    let entry = db::entry(&snapshot, seq, id)?;
    let attempt = Attempt {
        engine,
        subscription: &subscription,
        entry: entry.ok_or_else(|| StoreError::Corrupt("a queued delivery has no entry".into()))?,
        has_backlog: db::tally(&snapshot, id)?.counts.pending > 1
            || snapshot.last_seq()? > seq + CATCH_UP_EVENTS,
    };
    let event = snapshot.event_at(seq)?;
    // A snapshot that a hung route held would keep the store from reusing space.
    drop(snapshot);
    match event {
        Some(event) => attempt.make(&event.json)?,
        None => engine.write_lazily(|tx| db::forget_events(tx, &[seq]))?,
    }
    Ok(true)
}

struct Attempt<'a> {
    engine: &'a Engine,
    subscription: &'a Subscription,
    /// As it was before this attempt.
    entry: Entry,
    has_backlog: bool,
}

impl Attempt<'_> {
    fn make(&self, event_json: &[u8]) -> Result<(), StoreError> {
        let parcel = match Parcel::open(self.subscription, event_json) {
            Ok(parcel) => parcel,
            Err(failure) => return self.record(true, |entry| end(entry, Some(&failure))),
        };
        let routes = self.subscription.routing.iter();
        let mut routes = routes.filter(|it| !self.entry.is_done(&it.id)).peekable();
        if routes.peek().is_none() {
            return self.record(!self.has_backlog, |entry| end(entry, None));
        }
        while let Some(route) = routes.next() {
            let started_at = clock::now();
            let delivery_id = parcel.envelope.delivery_id(self.subscription.id, &route.id);
            let line = Waiting(self, route);
            let report = parcel.send(route, &delivery_id, Some(&line), &self.engine.outside);
            let Report {
                failure, answer, ..
            } = report;
            let failure = failure.map(|it| self.doubt_offline(it)).transpose()?;
            let status = match failure.as_ref().map(|it| it.kind) {
                None => OutcomeStatus::Completed,
                Some(FailureKind::Interrupted) => return Ok(()),
                Some(FailureKind::Offline) => OutcomeStatus::Offline,
                Some(_) => OutcomeStatus::Failed,
            };
            let outcome = RouteOutcome {
                attempt: self.entry.attempt_count + 1,
                route_id: route.id.clone(),
                route_type: route.kind.name().to_owned(),
                delivery_id,
                status,
                started_at,
                duration_ms: clock::now().since(started_at).as_millis() as u64,
                error_message: failure.as_ref().map(|it| it.message.clone()),
                answer,
            };
            // The entry stays due, so the rest of the attempt is made with the new routes.
            let is_outdated = self.edited_routes()?.is_some_and(|edited| {
                failure.is_none() || edited.iter().all(|it| it.id != route.id)
            });
            let is_last = !is_outdated && (failure.is_some() || routes.peek().is_none());
            let still_there = self.record_outcome(route, outcome, is_last.then_some(failure))?;
            if is_last || is_outdated || !still_there || self.engine.is_stopping() {
                break;
            }
        }
        Ok(())
    }

    /// `ending` is there if the attempt is over. False if the entry was deleted meanwhile.
    fn record_outcome(
        &self,
        route: &Route,
        outcome: RouteOutcome,
        ending: Option<Option<Failure>>,
    ) -> Result<bool, StoreError> {
        let durably = match outcome.status {
            OutcomeStatus::Completed => {
                !(self.has_backlog && route.kind.action().is_harmless_to_repeat())
            }
            OutcomeStatus::Failed => true,
            OutcomeStatus::Offline => false,
        };
        let mut still_there = false;
        self.record(durably, |entry| {
            still_there = true;
            entry.note(outcome);
            if let Some(failure) = ending {
                end(entry, failure.as_ref());
            }
        })?;
        Ok(still_there)
    }

    fn record(&self, durably: bool, change: impl FnOnce(&mut Entry)) -> Result<(), StoreError> {
        let work = |tx: &mut Transaction| {
            let Some(mut entry) = db::entry(tx, self.entry.seq, self.subscription.id)? else {
                return Ok(());
            };
            change(&mut entry);
            db::put_entry(tx, &mut entry)
        };
        if durably {
            self.engine.write(work)
        } else {
            self.engine.write_lazily(work)
        }
    }

    /// The routes as they are now, if that is not as this attempt found them.
    fn edited_routes(&self) -> Result<Option<Vec<Route>>, StoreError> {
        let saved = db::subscription(&self.engine.store.read()?, self.subscription.id)?;
        Ok((saved.map(|it| it.routing)).filter(|it| *it != self.subscription.routing))
    }

    fn doubt_offline(&self, failure: Failure) -> Result<Failure, StoreError> {
        let last_online_at = last_online_at(&self.engine.store.read()?)?;
        Ok(self.entry.doubt_offline(failure, last_online_at))
    }
}

fn end(entry: &mut Entry, failure: Option<&Failure>) {
    entry.end_attempt(failure, clock::now(), fastrand::f64());
    if let (DeliveryStatus::Exhausted, Some(failure)) = (entry.status, failure) {
        let (id, message) = (entry.subscription_id, &failure.message);
        tracing::warn!("subscription {id} gave up on a delivery: {message}");
    }
}

/// The open entries that have yet to go down one route. If the store cannot be read, the
/// delivery seems alone, and recording it reports the fault.
struct Waiting<'a>(&'a Attempt<'a>, &'a Route);

impl Line for Waiting<'_> {
    fn own_ticket(&self) -> u64 {
        self.0.entry.ticket
    }

    fn last_ticket(&self) -> u64 {
        let snapshot = self.0.engine.store.read();
        let tally = snapshot.and_then(|it| db::tally(&it, self.0.subscription.id));
        tally.map_or(self.own_ticket(), |it| it.last_ticket)
    }

    fn count(&self, after: u64, through: u64) -> u64 {
        let Self(attempt, route) = self;
        let waits =
            |it: &&Entry| it.ticket > after && it.ticket <= through && !it.is_done(&route.id);
        let counted = attempt.engine.store.read().and_then(|snapshot| {
            let mut count = 0;
            for status in DeliveryStatus::OPEN {
                let (id, mut seq) = (attempt.subscription.id, 0);
                while let entries @ [.., last] =
                    &db::entries_after(&snapshot, id, status, seq, COUNTED_AT_ONCE)?[..]
                {
                    count += entries.iter().filter(waits).count() as u64;
                    seq = last.seq;
                }
            }
            Ok(count)
        });
        counted.unwrap_or(1)
    }
}
