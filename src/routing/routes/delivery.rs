//! An event as a route is handed it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::value::RawValue;

use super::{Failure, FailureKind, Outside, Report, Route};
use crate::event::Event;
use crate::routing::sentence::{one_line, sentence};
use crate::routing::{Envelope, Subscription};

/// One event on its way to one subscription.
pub struct Parcel<'a> {
    pub envelope: Envelope,
    subscription: &'a Subscription,
    event: &'a RawValue,
}

/// One event on its way down one route.
pub struct Delivery<'a> {
    pub id: &'a str,
    pub route_id: &'a str,
    pub subscription: &'a Subscription,
    pub envelope: &'a Envelope,
    pub event: &'a RawValue,
    /// `None` in a test, which waits in no line.
    pub line: Option<&'a dyn Line>,
}

/// The deliveries that wait for the same route. Each draws a rising ticket when it joins.
pub trait Line {
    fn own_ticket(&self) -> u64;

    fn last_ticket(&self) -> u64;

    /// How many wait with a ticket above `after` and up to `through`.
    fn count(&self, after: u64, through: u64) -> u64;
}

impl<'a> Parcel<'a> {
    pub fn open(subscription: &'a Subscription, event_json: &'a [u8]) -> Result<Self, Failure> {
        let unreadable = |error| {
            Failure::new(
                FailureKind::Final,
                format!("The event cannot be read: {error}"),
            )
        };
        Ok(Self {
            envelope: serde_json::from_slice(event_json).map_err(unreadable)?,
            subscription,
            event: serde_json::from_slice(event_json).map_err(unreadable)?,
        })
    }

    pub fn send(
        &self,
        route: &Route,
        id: &str,
        line: Option<&dyn Line>,
        outside: &Outside,
    ) -> Report {
        let delivery = Delivery {
            id,
            route_id: &route.id,
            subscription: self.subscription,
            envelope: &self.envelope,
            event: self.event,
            line,
        };
        catch_unwind(AssertUnwindSafe(|| {
            route.kind.action().run(&delivery, outside)
        }))
        .unwrap_or_else(|_| Failure::passing("The route hit a bug; the log has more").into())
    }
}

impl Delivery<'_> {
    pub fn sentence(&self) -> String {
        match serde_json::from_str::<Event>(self.event.get()) {
            Ok(event) => sentence(&event),
            Err(_) => {
                let (kind, subject) = (&self.envelope.event_type, &self.envelope.subject_url);
                one_line(&format!("{kind} at {subject}"), 300)
            }
        }
    }
}
