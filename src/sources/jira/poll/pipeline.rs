//! Overlaps waiting for Jira with working on what it has sent.

use std::panic::resume_unwind;
use std::thread;

use crate::sources::jira::failure::Result;

/// Bounds the pages in memory, and the requests in flight, at this and two more.
const JOBS_AHEAD: usize = 3;

/// Draws `jobs` on one thread, runs `prepare` on each on a thread of its own, and gives the results
/// to `consume` on this one, in order. It stops at the first error.
pub fn in_order<Job: Send, Prepared: Send>(
    jobs: impl Iterator<Item = Result<Job>> + Send,
    prepare: impl Fn(Job) -> Result<Prepared> + Sync,
    mut consume: impl FnMut(Prepared) -> Result<()>,
) -> Result<()> {
    let prepare = &prepare;
    thread::scope(|scope| {
        let (sender, preparing) = crossbeam_channel::bounded(JOBS_AHEAD);
        scope.spawn(move || {
            for job in jobs {
                let handle = job.map(|job| scope.spawn(move || prepare(job)));
                if sender.send(handle).is_err() {
                    break;
                }
            }
        });
        preparing.into_iter().try_for_each(|handle| {
            consume(
                handle?
                    .join()
                    .unwrap_or_else(|panic| resume_unwind(panic))?,
            )
        })
    })
}
