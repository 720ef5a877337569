//! When each source is polled. One thread watches the time, and each poll gets its own, so a slow
//! source holds up no other.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::outage::Outage;
use super::state::SourceState;
use super::{Source, SourceError, Sources, Trigger};
use crate::base::clock;
use crate::event::Timestamp;

/// Timers stand still while a laptop sleeps, so the wall clock is read at least this often.
const LONGEST_NAP: Duration = Duration::from_secs(20);
const LONGEST_BACK_OFF: Duration = Duration::from_mins(15);

impl Sources {
    /// Polls each enabled source on its interval, until [`Self::stop`].
    pub fn start(&self) -> std::io::Result<()> {
        let sources = self.clone();
        thread::Builder::new()
            .name("scheduler".to_owned())
            .spawn(move || sources.schedule())?;
        Ok(())
    }

    /// A poll that is running commits nothing more. Only events that are being received are waited for.
    pub fn stop(&self) {
        self.0.stopped.request();
        self.0
            .slots
            .lock()
            .values()
            .for_each(|slot| slot.cancel.request());
        self.wake();
        self.0.intake.finish();
    }

    /// Lets failing sources try again at once, as a new token may be what they lacked.
    pub fn secrets_changed(&self) {
        for slot in self.0.slots.lock().values() {
            if slot.state.lock().consecutive_failures > 0 {
                slot.is_changed.store(true, Ordering::Relaxed);
            }
        }
        self.wake();
    }

    /// Has the scheduler look at the sources again.
    pub fn wake(&self) {
        let (is_wanted, signal) = &self.0.reschedule;
        *is_wanted.lock() = true;
        signal.notify_all();
    }

    fn schedule(&self) {
        let (is_wanted, signal) = &self.0.reschedule;
        while !self.0.stopped.is_requested() {
            let nap = self.start_due_polls().unwrap_or_else(|error| {
                tracing::error!("cannot read the sources: {error}");
                Duration::from_secs(5)
            });
            if let Err(error) = self.warn_of_expiring_secrets() {
                tracing::error!("cannot warn of a secret that expires: {error}");
            }
            if self.0.intake.release_if_quiet() {
                self.release_memory_if_idle();
            }
            let mut is_wanted = is_wanted.lock();
            signal.wait_while_for(&mut is_wanted, |is_wanted| !*is_wanted, nap);
            *is_wanted = false;
        }
    }

    /// Gives the time until the next is due.
    fn start_due_polls(&self) -> Result<Duration, SourceError> {
        let mut nap = LONGEST_NAP;
        for source in self.list()?.into_iter().filter(|source| source.enabled) {
            let slot = self.slot(&source.id)?;
            if slot.is_scheduled.load(Ordering::Acquire) || slot.turn.is_locked() {
                continue;
            }
            if !source.source_type.is_polled() {
                self.watch_intake(source, slot);
                continue;
            }
            let interval = Duration::from_secs(source.poll_interval.into());
            let is_changed = slot.is_changed.load(Ordering::Relaxed);
            let state = slot.state.lock().clone();
            let wait = time_until_due(&state, interval, is_changed, clock::now());
            if !wait.is_zero() && !self.has_replaced_paused_token(&source, &state) {
                nap = nap.min(wait);
                continue;
            }
            slot.is_scheduled.store(true, Ordering::Release);
            let (sources, own_slot) = (self.clone(), slot.clone());
            let started = thread::Builder::new()
                .name("poll".to_owned())
                .spawn(move || {
                    if let Err(SourceError::Store(error)) =
                        sources.poll(&source.id, Trigger::Interval)
                    {
                        tracing::error!(source = %source.id, "cannot begin a poll: {error}");
                        sources.0.stopped.sleep(interval);
                    }
                    own_slot.is_scheduled.store(false, Ordering::Release);
                    sources.wake();
                });
            if let Err(error) = started {
                tracing::error!("cannot start a thread to poll on: {error}");
                slot.is_scheduled.store(false, Ordering::Release);
            }
        }
        Ok(nap)
    }

    pub(super) fn is_any_poll_scheduled(&self) -> bool {
        (self.0.slots.lock().values()).any(|it| it.is_scheduled.load(Ordering::Acquire))
    }

    /// A rate limit binds the token that met it, so another need not sit out the pause.
    fn has_replaced_paused_token(&self, source: &Source, state: &SourceState) -> bool {
        state.paused_token.as_ref().is_some_and(|paused| {
            (self.access(source.clone())).is_ok_and(|it| it.token_digest() != *paused)
        })
    }
}

fn time_until_due(
    state: &SourceState,
    interval: Duration,
    is_changed: bool,
    now: Timestamp,
) -> Duration {
    // An attempt in the future means that the clock was set back, and voids every stored time.
    let Some(last_attempt) = state.last_attempt_at.filter(|at| *at <= now) else {
        return Duration::ZERO;
    };
    match state.paused_until {
        Some(until) => until.since(now),
        None if is_changed => Duration::ZERO,
        None => (last_attempt + planned_wait(state, interval)).since(now),
    }
}

/// A back-off ends early for the poll that shows whether a failure has lasted long enough to report.
pub(super) fn planned_wait(state: &SourceState, interval: Duration) -> Duration {
    let back_off = wait_after(state.back_off_steps, interval);
    let patience_left = state.outage.as_ref().and_then(Outage::patience_left);
    patience_left.map_or(back_off, |it| it.clamp(interval, back_off))
}

/// The wait after that many failures in a row: from the second on it doubles, up to 16 intervals
/// or 15 minutes.
pub fn wait_after(failures: u32, interval: Duration) -> Duration {
    let doubled = interval * (1 << failures.saturating_sub(1).min(4));
    doubled.min(LONGEST_BACK_OFF).max(interval)
}
