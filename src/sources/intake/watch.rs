//! Tells the user of an intake source that has been unable to take events for a while.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use crate::base::clock;
use crate::sources::outage::{FailedPoll, Outage};
use crate::sources::runner::Slot;
use crate::sources::state::STATES;
use crate::sources::{Source, Sources};
use crate::store::StoreError;

const LOOKED_AT_EVERY: Duration = Duration::from_mins(1);

impl Sources {
    /// The scheduler calls it. The look has its own thread, since a folder's drive may hang.
    pub(in crate::sources) fn watch_intake(&self, source: Source, slot: Arc<Slot>) {
        let mut last_look = slot.last_look.lock();
        let time_passed = last_look.get_or_insert_with(Instant::now).elapsed();
        if time_passed < LOOKED_AT_EVERY {
            return;
        }
        *last_look = Some(Instant::now());
        slot.is_scheduled.store(true, Ordering::Release);
        let (sources, own_slot) = (self.clone(), Arc::clone(&slot));
        let look = move || {
            // Some systems count the time that the computer slept.
            let time_passed = time_passed.min(2 * LOOKED_AT_EVERY);
            if let Err(error) = sources.follow_intake_outage(&source, time_passed) {
                tracing::error!(source = %source.id, "cannot give a notice: {error}");
            }
            own_slot.is_scheduled.store(false, Ordering::Release);
        };
        if thread::Builder::new().spawn(look).is_err() {
            slot.is_scheduled.store(false, Ordering::Release);
        }
    }

    /// Looks at the source once, `time_passed` after the look before.
    pub fn follow_intake_outage(
        &self,
        source: &Source,
        time_passed: Duration,
    ) -> Result<(), StoreError> {
        let slot = self.slot(&source.id)?;
        let problem = self.intake_problem(source);
        let failed = problem.as_deref().map(|error| FailedPoll {
            began_at: clock::now(),
            error,
            is_token_rejected: false,
            is_online: true,
            time_passed,
        });
        let _turn = slot.turn.lock();
        let mut state = slot.state.lock().clone();
        if let Some(notice) = Outage::follow(&mut state.outage, source, failed) {
            self.0.store.write(|transaction| {
                if !slot.cancel.is_requested() {
                    STATES.put(transaction, &source.id, &state)?;
                    self.0.notices.give_in(transaction, notice)?;
                }
                Ok::<_, StoreError>(())
            })?;
        }
        *slot.state.lock() = state;
        Ok(())
    }
}
