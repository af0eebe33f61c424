//! The way to the host's threads.

use super::lock::Lock;

/// Runs jobs on the host's threads.
///
/// Results do not depend on the executor, or on how work is cut. Jobs never wait for each other, and
/// small work never comes here. One that repeats or skips an index does no harm: each
/// piece of work runs once, and the calling thread does whatever is left.
///
/// ```
/// use anim_core::Executor;
///
/// struct TwoThreads;
///
/// impl Executor for TwoThreads {
///     fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
///         std::thread::scope(|scope| {
///             scope.spawn(|| (0..count / 2).for_each(job));
///             (count / 2..count).for_each(job);
///         });
///     }
/// }
/// ```
pub trait Executor {
    /// Calls `job` with each index below `count`, in any order and on any threads, and returns when
    /// all those calls have.
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync));

    /// Whether it would run all jobs on the calling thread. If so, work is cut into fewer jobs, which is a little
    /// faster, and may not come to [`for_each`](Self::for_each) at all. The default is `false`.
    fn is_serial(&self) -> bool {
        false
    }
}

/// The executor that runs every job on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    fn is_serial(&self) -> bool {
        true
    }
}

/// How many jobs of one call can be told apart by their index.
pub(crate) const ADDRESSED_JOBS: usize = 128;

/// Runs `work` on each of the `count` items of `jobs`, inline if there is only one.
///
/// The first items wait in slots, so that a thread that gets the same indices on every tick finds its
/// data in its own cache. Any further index takes the next item. That hands out `&mut` borrows without
/// allocating, and makes repeated and skipped indices harmless. A job must leave its results in what
/// it borrows, so that their order is that of the items.
pub(crate) fn run_jobs<I>(executor: &dyn Executor, count: usize, jobs: I, work: impl Fn(I::Item) + Sync)
where
    I: Iterator<Item: Send> + Send,
{
    let mut jobs = jobs.fuse();
    if count <= 1 {
        return jobs.for_each(work);
    }
    let mut slots: [_; ADDRESSED_JOBS] = core::array::from_fn(|_| Lock::new(jobs.next()));
    let mut queue = Lock::new(jobs);
    let take =
        |index: usize| slots.get(index).map_or_else(|| queue.with(Iterator::next), |slot| slot.with(Option::take));
    executor.for_each(count, &|index| {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::job");
        if let Some(job) = take(index) {
            work(job);
        }
    });
    slots.iter_mut().filter_map(|slot| slot.get_mut().take()).chain(queue.get_mut()).for_each(work);
}
