//! The time that ages are counted up to while events come in only through intake.
//!
//! No server confirms this machine's clock then. So it is believed when the user saves the
//! setting, or else when they made their first source. After that it may run only so much faster
//! than the time that Axiom has been running. That makes up for the nights when the computer is
//! off, while a jump of a year removes nothing at once.

use std::time::{Duration, Instant};

use crate::base::{Timestamp, clock};
use crate::sources::{Source, Sources};
use crate::store::{
    Documents, Read, RetentionSetting, SourceFacts, Store, StoreError, Table, Transaction,
};

const BELIEVED: Documents<Timestamp> = Documents::new(Table::SETTINGS);
const KEY: &str = "retention_clock";
const MOST_SPEED: u32 = 10;
const SAVED_EVERY: Duration = Duration::from_mins(10);

/// `None` while a server can be asked instead.
pub fn believed(reader: &impl Read) -> Result<Option<Timestamp>, StoreError> {
    if !is_the_only_clock(reader)? {
        return Ok(None);
    }
    let at_servers = SourceFacts::clocks(reader)?.into_iter();
    let last = (at_servers.map(|it| it.1.server_time).max()).max(BELIEVED.get(reader, KEY)?);
    let creations = Sources::list_in(reader)?
        .into_iter()
        .map(|it| it.created_on);
    Ok(last.or(creations.min()))
}

/// The user's word counts only if no server has ever given its own.
pub fn vouch(transaction: &mut Transaction) -> Result<(), StoreError> {
    if is_the_only_clock(transaction)? && SourceFacts::clocks(transaction)?.is_empty() {
        BELIEVED.put(transaction, KEY, &clock::now())?;
    }
    Ok(())
}

/// `counted` is how far the running time has been counted.
pub fn advance(store: &Store, counted: &mut Instant) -> Result<(), StoreError> {
    let running = counted.elapsed();
    if running < SAVED_EVERY {
        return Ok(());
    }
    *counted = Instant::now();
    let snapshot = store.read()?;
    let is_needed = RetentionSetting::of(&snapshot)?.event_retention_days > 0;
    let Some(last) = believed(&snapshot)?.filter(|_| is_needed) else {
        return Ok(());
    };
    drop(snapshot);
    let next = clock::now().min(last + running * MOST_SPEED);
    store.write(|transaction| BELIEVED.put(transaction, KEY, &next))
}

fn is_the_only_clock(reader: &impl Read) -> Result<bool, StoreError> {
    let sources = Sources::list_in(reader)?;
    let is_polled = |it: &Source| it.source_type.is_polled();
    Ok(!sources.iter().all(is_polled) && !sources.iter().any(|it| it.enabled && is_polled(it)))
}
