//! Attempts that a person asks for.

use super::rules::{Rules, Verdict};
use super::{DeliveryStatus, Entry, Routing};
use crate::clock;
use crate::store::routing as db;
use crate::store::{StoreError, Transaction};

const RETRIED_AT_ONCE: usize = 200;

#[derive(Debug)]
pub enum Retried {
    /// It is due now, or its filter has failed again.
    Again(Entry),
    /// Its filter now says that the event does not match, so the entry is gone.
    NoLongerMatches,
    /// It needs no attention.
    Refused,
    NotFound,
}

impl Routing {
    /// One more attempt for an entry of the event with that arrival number.
    pub fn retry(&self, seq: u64, entry_id: u64) -> Result<Retried, StoreError> {
        let entries = db::entries_of_event(&self.engine.store.read()?, seq)?;
        let Some(entry) = entries.into_iter().find(|it| it.id == entry_id) else {
            return Ok(Retried::NotFound);
        };
        let mut retried = self.retry_entries(entry.subscription_id, &[entry])?;
        Ok(retried.pop().unwrap_or(Retried::NotFound))
    }

    /// One more attempt for each entry of a subscription that needs attention. Gives their count.
    pub fn retry_all(&self, id: u64) -> Result<u64, StoreError> {
        // From one snapshot, so that what fails again meanwhile is not asked for twice.
        let snapshot = self.engine.store.read()?;
        let mut count = 0;
        let mut after_seq = 0;
        loop {
            // Oldest first across the statuses, to keep each `ref` in order.
            let mut entries = Vec::new();
            for status in DeliveryStatus::NEEDING_ATTENTION {
                entries.extend(db::entries_after(
                    &snapshot,
                    id,
                    status,
                    after_seq,
                    RETRIED_AT_ONCE,
                )?);
            }
            entries.sort_by_key(|it| it.seq);
            entries.truncate(RETRIED_AT_ONCE);
            let Some(last) = entries.last() else {
                return Ok(count);
            };
            after_seq = last.seq;
            let was_retried =
                |it: &&Retried| matches!(it, Retried::Again(_) | Retried::NoLongerMatches);
            count += self
                .retry_entries(id, &entries)?
                .iter()
                .filter(was_retried)
                .count() as u64;
        }
    }

    fn retry_entries(&self, id: u64, entries: &[Entry]) -> Result<Vec<Retried>, StoreError> {
        let snapshot = self.engine.store.read()?;
        let Some(record) = db::subscription_record(&snapshot, id)? else {
            return Ok(Vec::new());
        };
        // Filters run before the transaction, which would hold up every poll.
        let rules = Rules::new([(id, record.rule_for_any_arrival())]);
        let mut verdicts = Vec::new();
        for entry in entries {
            verdicts.push(match entry.status {
                DeliveryStatus::FilterError => rules.judge_again(&snapshot, entry.seq)?,
                _ => Verdict::Match,
            });
        }
        self.change(|tx| {
            let asked = entries.iter().zip(verdicts);
            asked
                .map(|(entry, verdict)| ask_again(tx, entry, verdict))
                .collect()
        })
    }
}

fn ask_again(tx: &mut Transaction, seen: &Entry, verdict: Verdict) -> Result<Retried, StoreError> {
    let Some(mut entry) = db::entry(tx, seen.seq, seen.subscription_id)? else {
        return Ok(Retried::NotFound);
    };
    if !entry.status.needs_attention() {
        return Ok(Retried::Refused);
    }
    match verdict {
        Verdict::Match => entry.ask_for_attempt(),
        Verdict::Error(message) => entry.fail_filter(message, clock::now()),
        Verdict::NoMatch => {
            db::remove_entry(tx, &entry)?;
            return Ok(Retried::NoLongerMatches);
        }
    }
    db::put_entry(tx, &mut entry)?;
    Ok(Retried::Again(entry))
}
