//! Finding one page of events, by the cheapest way that the filters allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

use super::filters::Matcher;
use crate::store::{Order, Result, Selection, Snapshot};

/// A scan reads this many events before it gives up an exact count, or the order of time.
const SHORT_SCAN: usize = 5_000;

pub struct Found {
    pub seqs: Vec<u64>,
    pub total: u64,
    pub is_total_exact: bool,
}

/// The matching events at `positions`, counted from the newest.
pub fn find(
    snapshot: &Snapshot,
    selection: &Selection,
    matcher: Option<&Matcher>,
    positions: Range<usize>,
) -> Result<Found> {
    let newest_first = snapshot.select(selection, Order::NewestFirst)?;
    let Some(matcher) = matcher else {
        return Ok(Found {
            seqs: newest_first
                .skip(positions.start)
                .take(positions.len())
                .collect::<Result<_>>()?,
            total: snapshot.count(selection)?,
            is_total_exact: true,
        });
    };
    let (mut seqs, mut matches) = (Vec::new(), 0);
    for (scanned, seq) in newest_first.enumerate() {
        // One match past the page shows that there is a next page.
        if scanned >= SHORT_SCAN && matches > positions.end {
            return Ok(Found {
                seqs,
                total: matches as u64,
                is_total_exact: false,
            });
        }
        if scanned == SHORT_SCAN && selection.is_of_whole_streams() {
            return find_rare(snapshot, selection, matcher, positions);
        }
        let seq = seq?;
        if snapshot
            .event_at(seq)?
            .is_some_and(|it| matcher.matches(&it.head, &it.json))
        {
            seqs.extend(positions.contains(&matches).then_some(seq));
            matches += 1;
        }
    }
    Ok(Found {
        seqs,
        total: matches as u64,
        is_total_exact: true,
    })
}

/// Reads the events in the order that they lie on disk, several times faster than by time.
fn find_rare(
    snapshot: &Snapshot,
    selection: &Selection,
    matcher: &Matcher,
    positions: Range<usize>,
) -> Result<Found> {
    let (mut newest, mut total) = (BinaryHeap::new(), 0);
    snapshot.scan(
        None,
        |head| selection.takes_head(head),
        |head, json| {
            if matcher.matches(head, json) {
                total += 1;
                newest.push(Reverse((head.timestamp, head.seq)));
                if newest.len() > positions.end {
                    newest.pop();
                }
            }
            ControlFlow::Continue(())
        },
    )?;
    let page = newest.into_sorted_vec().into_iter().skip(positions.start);
    Ok(Found {
        seqs: page.map(|Reverse((_, seq))| seq).collect(),
        total,
        is_total_exact: true,
    })
}
