//! Finding one page of events, by the cheapest way that the filters allow.

use std::ops::{ControlFlow, Range};

use super::filters::Matcher;
use super::{NewestFirst, Rank};
use crate::api::ApiResult;
use crate::store::{Order, Result, Selection, Seq, Snapshot};

/// A scan reads this many events before it gives up an exact count, or the order of time.
const SHORT_SCAN: usize = 5_000;

pub struct Found {
    pub seqs: Vec<Seq>,
    pub total: u64,
    pub is_total_exact: bool,
}

/// The matching events at `positions`, counted from the newest.
pub fn find(
    snapshot: &Snapshot,
    selection: &Selection,
    matcher: Option<&mut Matcher>,
    positions: Range<usize>,
) -> ApiResult<Found> {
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
        if scanned == SHORT_SCAN && selection.is_of_whole_partitions() {
            return find_rare(snapshot, selection, matcher, positions);
        }
        let seq = seq?;
        if let Some(event) = snapshot.event_at(seq)?
            && matcher.matches(&event.head, &event.json)?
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
    matcher: &mut Matcher,
    positions: Range<usize>,
) -> ApiResult<Found> {
    let (mut newest, mut total, mut refusal) = (NewestFirst::new(positions), 0, None);
    snapshot.scan(
        None,
        |head| selection.takes_head(head),
        |head, json| {
            match matcher.matches(head, json) {
                Ok(false) => {}
                Ok(true) => {
                    total += 1;
                    newest.offer(Rank::of(head));
                }
                Err(error) => {
                    refusal = Some(error);
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        },
    )?;
    refusal.map_or(Ok(()), Err)?;
    Ok(Found {
        seqs: newest.into_page(),
        total,
        is_total_exact: true,
    })
}
