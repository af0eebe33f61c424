//! Runs the jobs of [`anim_core`] on rayon: sampling, the write to the host and propagation.
//!
//! A [`Batch`] is an [`Executor`], so it goes wherever one is asked for. Results are the same bits
//! on any number of threads.
#![forbid(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anim_core::Executor;
pub use rayon;
use rayon::{Scope, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The rayon batch applier, on a pool of its own, the global one or the host's.
///
/// The calling thread takes the place of one of the pool's threads. It starts at once, while the
/// others wake up, and a pool of one thread is never entered.
///
/// ```
/// use anim_batch::{Batch, rayon::ThreadPoolBuilder};
///
/// let on_its_own_pool = Batch::dedicated(4)?;
/// let on_the_global_pool = Batch::global();
/// let on_our_own = Batch::on(ThreadPoolBuilder::new().num_threads(2).build()?);
/// assert_eq!(on_our_own.threads(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pool: Option<Arc<ThreadPool>>,
}

impl Batch {
    /// Runs on a new pool that nothing else uses, with this many threads at work, or for 0 one for each core.
    ///
    /// Clones share the pool, and its threads end with the last of them. It fails if they cannot be started.
    pub fn dedicated(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("anim {index}")).build().map(Self::on)
    }

    /// Runs on rayon's global pool, or on the pool that the calling thread belongs to.
    ///
    /// While long jobs of yours fill that pool, a frame waits for them. A [`dedicated`](Self::dedicated) one does not.
    pub fn global() -> Self {
        Self::default()
    }

    /// Runs on the host's pool, given whole or in an [`Arc`].
    pub fn on(pool: impl Into<Arc<ThreadPool>>) -> Self {
        Self { pool: Some(pool.into()) }
    }

    /// The most threads that work at once, the caller included.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads())
    }
}

/// The most shares that the indices are dealt into. Any further threads start on the share of another.
const MAX_SHARES: usize = 64;
/// How long the caller polls for the last jobs of the others before it lets rayon put it to sleep,
/// from which it would wake later than they finish.
const PATIENCE: Duration = Duration::from_micros(200);

impl Executor for Batch {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let threads = self.threads().min(count);
        if threads <= 1 {
            return (0..count).for_each(job);
        }
        let work = Work {
            job,
            count,
            threads,
            taken: [const { AtomicUsize::new(0) }; MAX_SHARES],
            finished: AtomicUsize::new(0),
        };
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| work.lead(scope)),
            None => rayon::in_place_scope(|scope| work.lead(scope)),
        }
    }
}

/// Each thread starts on a share of the indices of its own, so that from tick to tick it finds the
/// same data in its cache, and then helps with the others.
struct Work<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    count: usize,
    threads: usize,
    /// How many indices of each share have been taken.
    taken: [AtomicUsize; MAX_SHARES],
    /// How many of the pool's threads have found nothing more to do.
    finished: AtomicUsize,
}

impl Work<'_> {
    fn lead<'scope>(&'scope self, scope: &Scope<'scope>) {
        for thread in 1..self.threads {
            scope.spawn(move |_| {
                self.drain(thread);
                self.finished.fetch_add(1, Ordering::Relaxed);
            });
        }
        self.drain(0);
        let since = Instant::now();
        while self.finished.load(Ordering::Relaxed) < self.threads - 1 && since.elapsed() < PATIENCE {
            std::hint::spin_loop();
        }
    }

    fn drain(&self, thread: usize) {
        let shares = self.threads.min(MAX_SHARES);
        for share in (thread..thread + shares).map(|share| share % shares) {
            let (start, end) = (self.count * share / shares, self.count * (share + 1) / shares);
            let indices = std::iter::repeat_with(|| start + self.taken[share].fetch_add(1, Ordering::Relaxed));
            indices.take_while(|&index| index < end).for_each(self.job);
        }
    }
}
