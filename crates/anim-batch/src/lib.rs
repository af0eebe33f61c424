//! Runs the jobs of [`anim_core`] on rayon: sampling, the write to the host and propagation.
//!
//! A [`Batch`] is an [`Executor`], so it goes wherever one is asked for. Results are the same bits
//! on any number of threads.
#![forbid(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::Executor;
pub use rayon;
use rayon::{Scope, ThreadPool};

/// The rayon batch applier, on the global pool or the host's.
///
/// The calling thread takes the place of one of the pool's threads. It starts at once, while the
/// others wake up, and a pool of one thread is never entered.
///
/// ```
/// use anim_batch::{Batch, rayon::ThreadPoolBuilder};
///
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
    /// Runs on rayon's global pool, or on the pool that the calling thread belongs to.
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

impl Executor for Batch {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let helpers = self.threads().min(count).saturating_sub(1);
        if helpers == 0 {
            return (0..count).for_each(job);
        }
        let next = AtomicUsize::new(0);
        let drain = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count)
                .for_each(job);
        };
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| share(scope, helpers, &drain)),
            None => rayon::in_place_scope(|scope| share(scope, helpers, &drain)),
        }
    }
}

/// Runs `drain` on the calling thread and on `helpers` threads of the pool.
fn share<'scope>(scope: &Scope<'scope>, helpers: usize, drain: &'scope (dyn Fn() + Sync)) {
    for _ in 0..helpers {
        scope.spawn(move |_| drain());
    }
    drain();
}
