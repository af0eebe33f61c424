//! The way to the host's job system.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use anim_core::{Executor, Serial};

/// One piece of work. It never waits for another.
pub type AnimJob = unsafe extern "C" fn(context: *mut c_void, index: usize);

/// Your job system. It calls `job(context, index)` for each index below `count`, in any order and on any threads, and
/// returns when all those calls have. It must not leave by an exception or by `longjmp`.
///
/// Small work never comes here. Results have the same bits for any number of threads. Meanwhile, a call on the animator
/// or the hierarchy that is at work gives `ANIM_RESULT_BUSY`, and calls on other objects work.
pub type AnimParallelFor =
    Option<unsafe extern "C" fn(user: *mut c_void, count: usize, job: AnimJob, context: *mut c_void)>;

#[derive(Clone, Copy)]
pub(crate) struct Jobs {
    parallel_for: AnimParallelFor,
    user: *mut c_void,
}

// SAFETY: `user` is only handed back to the host's callback, on the thread on which the host makes a call.
unsafe impl Send for Jobs {}
// SAFETY: as for `Send`.
unsafe impl Sync for Jobs {}

impl Jobs {
    /// # Safety
    ///
    /// The callback does what [`AnimParallelFor`] says whenever it is given `user`.
    pub(crate) unsafe fn new(parallel_for: AnimParallelFor, user: *mut c_void) -> Self {
        Self { parallel_for, user }
    }
}

struct Batch<'a> {
    count: usize,
    job: &'a (dyn Fn(usize) + Sync),
    /// A panic may not unwind into the host's thread, so it waits here for the calling one.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run_job(context: *mut c_void, index: usize) {
    // SAFETY: the host hands the context back before its callback returns, and until then the batch lives.
    let batch = unsafe { &*context.cast::<Batch<'_>>() };
    if index < batch.count
        && let Err(payload) = catch_unwind(AssertUnwindSafe(|| (batch.job)(index)))
    {
        batch.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(payload);
    }
}

impl Executor for Jobs {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some(parallel_for) = self.parallel_for else { return Serial.for_each(count, job) };
        let batch = Batch { count, job, panic: Mutex::new(None) };
        // SAFETY: the callback was vouched for in `new`, and the batch is `Sync` and outlives the call.
        unsafe { parallel_for(self.user, count, run_job, (&raw const batch).cast_mut().cast()) };
        if let Some(payload) = batch.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(payload);
        }
    }

    fn is_serial(&self) -> bool {
        self.parallel_for.is_none()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::boundary::result::{AnimResult, guard, message};

    /// Runs each job on a thread of its own, and one more than was asked for.
    unsafe extern "C" fn on_threads(_: *mut c_void, count: usize, job: AnimJob, context: *mut c_void) {
        let address = context.expose_provenance();
        std::thread::scope(|scope| {
            for index in 0..=count {
                // SAFETY: the scope ends before this callback returns.
                scope.spawn(move || unsafe { job(std::ptr::with_exposed_provenance_mut(address), index) });
            }
        });
    }

    #[test]
    fn a_panic_on_a_thread_of_the_host_is_reported_by_the_call() {
        // SAFETY: the callback waits for its jobs, and has no use for `user`.
        let (jobs, done) = (unsafe { Jobs::new(Some(on_threads), std::ptr::null_mut()) }, AtomicUsize::new(0));
        let result = guard(|| {
            jobs.for_each(4, &|index| {
                assert!(index != 2, "job two fails");
                done.fetch_add(1, Ordering::Relaxed);
            });
            Ok(())
        });
        assert_eq!(
            (result, message().as_str(), done.into_inner()),
            (AnimResult::INTERNAL, "internal error: job two fails", 3)
        );
    }
}
