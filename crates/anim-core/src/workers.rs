//! Scratch space for the threads of a pass, and what they find.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::report::{Fault, Report};
use crate::support::Lock;

/// What one thread has in hand during a job.
#[derive(Debug, Default)]
pub(crate) struct Worker<S> {
    pub(crate) scratch: S,
    pub(crate) report: Report,
    pub(crate) faults: Vec<Fault>,
}

/// As many workers as have ever been busy at once.
#[derive(Debug)]
pub(crate) struct Workers<S>(Lock<Vec<Box<Worker<S>>>>);

impl<S: Default> Workers<S> {
    pub(crate) fn take(&self) -> Box<Worker<S>> {
        self.0.with(Vec::pop).unwrap_or_default()
    }

    pub(crate) fn put_back(&self, worker: Box<Worker<S>>) {
        self.0.with(|idle| idle.push(worker));
    }

    /// Sums what the workers have counted, and appends their faults in an order that does not
    /// depend on which one found which.
    pub(crate) fn collect(&self, faults: &mut Vec<Fault>) -> Report {
        let (mut report, known) = (Report::default(), faults.len());
        self.0.with(|workers| {
            for worker in workers {
                report += core::mem::take(&mut worker.report);
                faults.append(&mut worker.faults);
            }
        });
        faults[known..].sort_unstable_by_key(|fault| (fault.subject, fault.channel));
        Report { faults: faults.len() - known, ..report }
    }
}

#[cfg(feature = "validate")]
impl<S> Workers<S> {
    pub(crate) fn each_scratch(&self, mut visit: impl FnMut(&mut S)) {
        self.0.with(|workers| workers.iter_mut().for_each(|worker| visit(&mut worker.scratch)));
    }
}

impl<S> Default for Workers<S> {
    fn default() -> Self {
        Self(Lock::default())
    }
}

/// Between passes they hold nothing but room, so a clone starts without any.
impl<S> Clone for Workers<S> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
