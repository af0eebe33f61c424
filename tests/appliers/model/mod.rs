//! Random sequences of operations, on the animator and on the naive model.
//!
//! After each one the two hosts must hold the same values and have had the same setters called.
//! `ANIM_MODEL_OPERATIONS` sets how many are run.

mod draw;
mod run;
mod segments;
mod world;

use anim_core::{Animator, Channels, Delta, Executor, Ownership, Serial, SimdLevel, TargetId, Value};
use anim_testkit::Rng;
use anim_testkit::executors::{Recording, Threads};

use crate::support::Spy;
use run::Run;
use segments::Segments;
use world::Entities;

/// An operation on the bases of one target, or of all.
#[derive(Clone, Copy, Debug)]
enum Sweep {
    Reset,
    Recache(Channels),
    Rebase,
}

/// A real host with its animator. A call that may be refused says whether it was accepted.
trait Stage: Default {
    const HAS_SLOTS: bool;
    /// Whether a sweep over all targets leaves the bad ones out, instead of being refused.
    const SKIPS_BAD_TARGETS: bool = false;

    fn core(&mut self) -> &mut Animator;
    fn host(&mut self, id: TargetId) -> &mut Spy;
    fn spawn(&mut self, host: Spy, ownership: Ownership, rng: &mut Rng) -> TargetId;
    /// Takes a value out of the host, with or without unregistering it first.
    fn despawn(&mut self, id: TargetId, unregisters: bool, rng: &mut Rng) -> Spy;
    /// Moves one row, or many.
    fn rearrange(&mut self, id: TargetId, rng: &mut Rng);
    fn register_again(&mut self, id: TargetId, ownership: Ownership) -> bool;
    fn set_base(&mut self, id: TargetId, base: Value) -> bool;
    fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>);
    fn sweep(&mut self, id: Option<TargetId>, sweep: Sweep) -> bool;
    fn clear(&mut self);
    /// Gives the targets that were lent, in order.
    fn apply(&mut self, executor: &dyn Executor, rng: &mut Rng) -> Vec<TargetId>;
}

/// Runs seed after seed, each on every SIMD level.
fn run_seeds<S: Stage>(by_default: usize) {
    const LENGTH: usize = 2000;
    let wanted = std::env::var("ANIM_MODEL_OPERATIONS").map_or(by_default, |count| count.parse().unwrap());
    let levels = SimdLevel::available();
    for seed in 0..wanted.div_ceil(LENGTH * levels.len()) {
        for &level in &levels {
            let mut run = Run::<S>::new(seed as u64, level, [6, 700, 40][seed % 3]);
            (0..LENGTH).for_each(|_| run.step(&Serial));
            run.finish();
        }
    }
}

#[test]
fn segments_match_the_model() {
    run_seeds::<Segments>(30_000);
}

#[test]
fn hecs_world_matches_the_model() {
    run_seeds::<Entities>(15_000);
}

#[test]
fn segments_match_the_model_in_parallel_and_when_most_rows_go() {
    let recording = Recording::default();
    for (seed, level) in SimdLevel::available().into_iter().enumerate() {
        let mut run = Run::<Segments>::new(1000 + seed as u64, level, 5500);
        run.apply(&recording);
        assert!(recording.take().iter().any(|&jobs| jobs > 1));
        (0..150).for_each(|_| run.step(&Threads(3)));
        run.shrink_to(30);
        (0..1000).for_each(|_| run.step(&Serial));
        run.finish();
    }
}
