//! Turns stored events into ledger entries, in order of arrival and in short steps.
//!
//! Entries commit together with the place that the matcher has reached, and without waiting for
//! the disk: if a crash undoes both, the same events give the same entries again.

use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::engine::Engine;
use super::rules::{KnownSources, Rules, Verdict};
use super::{Entry, Envelope};
use crate::clock;
use crate::store::routing::{self as db, Replay, Rule};
use crate::store::{EventHead, Snapshot, SourceFacts, StoreError, Transaction};

const STEP_TIME: Duration = Duration::from_millis(10);
const STEP_ENTRIES: usize = 200;
/// Where nothing matches, the place is saved only this often.
const UNSAVED_EVENTS: u64 = 10_000;

pub(super) struct Matcher {
    matched_through: u64,
    /// The place that the store was last told.
    saved: u64,
    /// The generation of the subscriptions that `rules` was made from.
    generation: Option<u64>,
    rules: Rules,
    deleted_ids: Vec<u64>,
    /// Replays take turns, so that a long one holds up no other.
    last_replay_id: u64,
}

/// What one step found, and how far it came.
struct Step {
    entries: Vec<Entry>,
    through_seq: u64,
}

impl Matcher {
    pub fn resume(snapshot: &Snapshot) -> Result<Self, StoreError> {
        let saved = db::matched_through(snapshot)?;
        Ok(Self {
            matched_through: saved,
            saved,
            generation: None,
            rules: Rules::new([]),
            deleted_ids: Vec::new(),
            last_replay_id: 0,
        })
    }

    pub fn matched_through(&self) -> u64 {
        self.matched_through
    }

    /// One step over the new events. True if more are left.
    pub fn match_arrivals(&mut self, engine: &Engine) -> Result<bool, StoreError> {
        // The rules and the events come from one snapshot, so no edit falls between them.
        let snapshot = engine.store.read()?;
        if db::matched_through(&snapshot)? != self.saved {
            // A disk error undid the last steps.
            *self = Self::resume(&snapshot)?;
        }
        let was_edited = self.load_rules(&snapshot)?;
        let last_seq = snapshot.last_seq()?;
        let is_new = |head: &EventHead, _: &SourceFacts| !head.is_history;
        let step = step(
            &snapshot,
            &self.rules,
            self.matched_through,
            last_seq,
            is_new,
        )?;
        drop(snapshot);

        // After an edit, a saved place lets the next edit drop the rules that have had their day.
        let unsaved_limit = if was_edited { 0 } else { UNSAVED_EVENTS };
        if !step.entries.is_empty() || step.through_seq - self.saved > unsaved_limit {
            let is_saved = engine.write_lazily(|tx| {
                let is_saved = self.move_place(tx, step.through_seq)?;
                if is_saved {
                    add_entries(tx, step.entries)?;
                }
                Ok(is_saved)
            })?;
            if !is_saved {
                return Ok(true);
            }
            self.saved = step.through_seq;
        }
        self.matched_through = step.through_seq;
        Ok(step.through_seq < last_seq)
    }

    /// One step of one replay. True if it found one to work on.
    pub fn replay(&mut self, engine: &Engine) -> Result<bool, StoreError> {
        let snapshot = engine.store.read()?;
        let mut replays = db::all_replays(&snapshot)?;
        // A replay stays behind the arrivals, or its entries could overtake theirs.
        replays.retain(|it| it.after_seq < self.matched_through);
        replays.sort_by_key(|it| (it.id <= self.last_replay_id, it.id));
        for replay in replays {
            let record = db::subscription_record(&snapshot, replay.subscription_id)?;
            let Some(record) = record.filter(|it| it.subscription.enabled) else {
                continue;
            };
            self.last_replay_id = replay.id;
            let rules = Rules::new([(replay.subscription_id, record.rule_for_any_arrival())]);
            let through_seq = replay.through_seq.min(self.matched_through);
            let is_in_gap = |head: &EventHead, source: &SourceFacts| {
                head.timestamp >= replay.dated_from
                    && replay
                        .old_start
                        .follows(head.timestamp, source.clock_skew_millis)
            };
            let step = step(&snapshot, &rules, replay.after_seq, through_seq, is_in_gap)?;
            drop(snapshot);
            engine.write_lazily(|tx| advance_replay(tx, replay, step))?;
            return Ok(true);
        }
        Ok(false)
    }

    /// Drops some entries of a deleted subscription. True if more may be left.
    pub fn sweep(&mut self, engine: &Engine) -> Result<bool, StoreError> {
        if let Some(&id) = self.deleted_ids.last()
            && engine.write_lazily(|tx| db::sweep_deleted(tx, id))?
        {
            self.deleted_ids.pop();
        }
        Ok(!self.deleted_ids.is_empty())
    }

    /// Makes the place, and all that was committed before, durable.
    pub fn save(&mut self, engine: &Engine) -> Result<(), StoreError> {
        if engine.write(|tx| self.move_place(tx, self.matched_through))? {
            self.saved = self.matched_through;
        }
        Ok(())
    }

    /// False if the store has lost the place that this move starts from.
    fn move_place(&self, tx: &mut Transaction, seq: u64) -> Result<bool, StoreError> {
        let is_intact = db::matched_through(tx)? == self.saved;
        if is_intact {
            db::set_matched_through(tx, seq)?;
        }
        Ok(is_intact)
    }

    /// True if the subscriptions have changed.
    fn load_rules(&mut self, snapshot: &Snapshot) -> Result<bool, StoreError> {
        let generation = Some(db::generation(snapshot)?);
        if generation == self.generation {
            return Ok(false);
        }
        let mut rules: Vec<(u64, Rule)> = Vec::new();
        for record in db::subscription_records(snapshot)? {
            let current = record.subscription.enabled.then(|| record.rule());
            let all = record.earlier.into_iter().chain(current);
            let ahead = all.filter(|it| it.through_seq > self.matched_through);
            rules.extend(ahead.map(|it| (record.subscription.id, it)));
        }
        self.rules = Rules::new(rules);
        self.deleted_ids = db::deleted_subscription_ids(snapshot)?;
        self.generation = generation;
        Ok(true)
    }
}

/// Matches the eligible events after `after_seq`, until `through_seq` or the step is full.
fn step(
    snapshot: &Snapshot,
    rules: &Rules,
    after_seq: u64,
    through_seq: u64,
    is_eligible: impl Fn(&EventHead, &SourceFacts) -> bool,
) -> Result<Step, StoreError> {
    let mut step = Step {
        entries: Vec::new(),
        through_seq,
    };
    if !rules.reach_beyond(after_seq) {
        return Ok(step);
    }
    let started = Instant::now();
    let mut sources = KnownSources::default();
    for head in snapshot.heads_after(after_seq)? {
        let head = head?;
        if head.seq > through_seq {
            break;
        }
        let source = sources.of(snapshot, &head)?;
        if is_eligible(&head, source) && rules.could_want(&head, source) {
            step.entries
                .extend(entries_for(snapshot, rules, &head, source)?);
        }
        if step.entries.len() >= STEP_ENTRIES || started.elapsed() >= STEP_TIME {
            step.through_seq = head.seq;
            break;
        }
    }
    Ok(step)
}

fn entries_for(
    snapshot: &Snapshot,
    rules: &Rules,
    head: &EventHead,
    source: &SourceFacts,
) -> Result<Vec<Entry>, StoreError> {
    let Some(event) = snapshot.event_at(head.seq)? else {
        return Ok(Vec::new());
    };
    let verdicts = rules.judge(head, source, &event.json);
    if verdicts.is_empty() {
        return Ok(Vec::new());
    }
    let ref_hash = ref_hash(&serde_json::from_slice(&event.json)?);
    let entry = |(subscription_id, verdict)| {
        let mut entry = Entry {
            seq: head.seq,
            subscription_id,
            ref_hash,
            ..Entry::default()
        };
        if let Verdict::Error(message) = verdict {
            entry.fail_filter(message, clock::now());
        }
        entry
    };
    Ok(verdicts.into_iter().map(entry).collect())
}

/// Two refs that collide merely share a queue.
fn ref_hash(envelope: &Envelope) -> u64 {
    let digest = Sha256::digest(&envelope.subject_url);
    digest
        .iter()
        .take(8)
        .fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

fn advance_replay(tx: &mut Transaction, mut replay: Replay, step: Step) -> Result<(), StoreError> {
    let is_as_read = |it: &Replay| it.id == replay.id && it.after_seq == replay.after_seq;
    if db::replays(tx, replay.subscription_id)?
        .iter()
        .any(is_as_read)
    {
        replay.after_seq = step.through_seq;
        db::put_replay(tx, &replay)?;
        add_entries(tx, step.entries)?;
    }
    Ok(())
}

/// An event gets one entry in a subscription, however often it is asked for.
fn add_entries(tx: &mut Transaction, entries: Vec<Entry>) -> Result<(), StoreError> {
    for mut entry in entries {
        if db::can_add_entry(tx, entry.seq, entry.subscription_id)? {
            db::put_entry(tx, &mut entry)?;
        }
    }
    Ok(())
}
