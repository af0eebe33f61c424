//! Executors that behave as oddly as the contract allows, for tests that results do not depend on them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use anim_core::Executor;

/// Runs the jobs last to first.
#[derive(Clone, Copy, Debug)]
pub struct Reversing;

impl Executor for Reversing {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(job);
    }
}

/// Runs every job twice.
#[derive(Clone, Copy, Debug)]
pub struct Repeating;

impl Executor for Repeating {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).flat_map(|index| [index, index]).for_each(job);
    }
}

/// Leaves out every other job, starting with the first.
#[derive(Clone, Copy, Debug)]
pub struct Skipping;

impl Executor for Skipping {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (1..count).step_by(2).for_each(job);
    }
}

/// Runs the jobs in order and notes how many each call brought.
#[derive(Debug, Default)]
pub struct Recording(Mutex<Vec<usize>>);

impl Recording {
    /// The job count of each call since the last `take`.
    pub fn take(&self) -> Vec<usize> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Executor for Recording {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(count);
        (0..count).for_each(job);
    }
}

/// Lets this many threads, the calling one among them, race for the jobs.
#[derive(Clone, Copy, Debug)]
pub struct Threads(pub usize);

impl Executor for Threads {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let drain = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count)
                .for_each(job);
        };
        std::thread::scope(|scope| {
            for _ in 1..self.0 {
                scope.spawn(drain);
            }
            drain();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visits(executor: &dyn Executor, count: usize) -> Vec<usize> {
        let seen = Mutex::new(Vec::new());
        executor.for_each(count, &|index| seen.lock().unwrap().push(index));
        seen.into_inner().unwrap()
    }

    #[test]
    fn each_executor_visits_the_indices_that_its_name_says() {
        assert_eq!(visits(&Reversing, 3), [2, 1, 0]);
        assert_eq!(visits(&Repeating, 2), [0, 0, 1, 1]);
        assert_eq!(visits(&Skipping, 5), [1, 3]);

        let mut raced = visits(&Threads(3), 50);
        raced.sort_unstable();
        assert!(raced.into_iter().eq(0..50));

        let recording = Recording::default();
        assert_eq!(visits(&recording, 2), [0, 1]);
        assert_eq!(recording.take(), [2]);
        assert!(recording.take().is_empty());
    }
}
