//! Hands pieces of columns to the host's threads.

use std::sync::{Mutex, PoisonError};

use anim_core::Executor;

/// The rows of one piece.
pub(crate) const JOB_ROWS: usize = 4096;

/// Runs `work` once on each of the `pieces`, of which the executor is offered `count`. Each of its
/// calls takes the next piece, so an index that it repeats or skips does no harm.
pub(crate) fn share<I>(executor: &dyn Executor, count: usize, pieces: I, work: impl Fn(I::Item) + Sync)
where
    I: Iterator + Send,
{
    let queue = Mutex::new(pieces.fuse());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    if count > 1 {
        executor.for_each(count, &|_| {
            if let Some(piece) = next() {
                work(piece);
            }
        });
    }
    std::iter::from_fn(next).for_each(work);
}
