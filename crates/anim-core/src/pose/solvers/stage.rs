//! Running the overrides and the solvers of a batch, with the lanes that have equal ones together.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

use super::chain::{self, ChainLink};
use super::controls::{ActiveSolver, Controls};
use super::feet::{self, Foot};
use super::goal::{Solved, WideGoal};
use super::group::Group;
use super::overrides::{self, Beneath};
use super::skeleton::{Skeleton, Spaces};
use super::spring_state::Moment;
use super::springs::Strand;
use super::{aim, two_bones};
use crate::asset::RigData;
use crate::math::GlobalTransform;
use crate::simd::{F, LANES, Lanes, Mask, Simd, outline};
use crate::solver::Definition;
use crate::support::ones;

/// What a thread needs to run solvers.
#[derive(Debug, Default)]
pub(crate) struct SolverStage {
    spaces: Spaces,
    scratch: Scratch,
}

#[derive(Debug, Default)]
struct Scratch {
    beneath: Vec<Beneath>,
    feet: Vec<Foot>,
    links: Vec<ChainLink>,
    strand: Strand,
}

/// The instances of a batch, as far as solvers go.
pub(crate) struct SolverBatch<'a> {
    /// `None` for a lane that is to be left alone.
    pub(crate) controls: &'a mut [Option<Box<Controls>>; LANES],
    pub(crate) placements: [&'a GlobalTransform; LANES],
    pub(crate) members: usize,
    pub(crate) moment: Moment,
    /// Whether misses and swings are stored. A mere read of the pose changes no state.
    pub(crate) is_kept: bool,
}

impl SolverStage {
    /// Edits the transposed local poses.
    #[inline(never)]
    pub(crate) fn run<S: Simd>(&mut self, s: S, rig: &RigData, locals: &mut [[Lanes; 12]], mut batch: SolverBatch<'_>) {
        outline!(s, {
            let mut skeleton = Skeleton::new(s, rig, locals, &mut self.spaces, batch.placements);
            let has_weight = |own: &&Controls| own.overrides.iter().any(|entry| entry.1.weight > 0.0);
            let overridden = batch.controls.each_ref().map(|controls| controls.as_deref().filter(has_weight));
            if overridden.iter().any(Option::is_some) {
                overrides::apply(s, &mut skeleton, overridden, batch.members, &mut self.scratch.beneath);
            }

            // Each lane goes through its own list. In each round, those whose next solver is like the first lane's run it.
            let mut next = from_fn(|lane| batch.next_active(lane, 0));
            while let Some(group) = batch.group(&next) {
                let solved = self.scratch.solve(s, &mut skeleton, &group.0, batch.moment);
                let (is_solved, misses) = (solved.lanes.lanes(), solved.miss.store());
                for lane in ones(group.1).map(|lane| lane % LANES) {
                    let miss = (is_solved >> lane & 1 == 1).then_some(misses[lane]);
                    batch.keep(lane, next[lane], miss, &self.scratch.strand);
                    next[lane] = batch.next_active(lane, next[lane] + 1);
                }
            }
        });
    }

    /// The joints whose position or rotation the latest run may have changed.
    pub(crate) fn edited(&self) -> &[usize] {
        &self.spaces.edited
    }
}

impl Scratch {
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        s: S,
        skeleton: &mut Skeleton<'_>,
        group: &Group<&ActiveSolver>,
        moment: Moment,
    ) -> Solved<S> {
        match &*group.items[0].definition {
            Definition::Feet(feet) => feet::solve(s, skeleton, feet, group, &mut self.feet),
            Definition::TwoBones(limb) => {
                let goal = WideGoal::gather(s, skeleton, group);
                two_bones::solve(s, skeleton, limb, &goal, goal.weight * limb.softness)
            }
            Definition::Aim(aim) => aim::solve(s, skeleton, aim, &WideGoal::gather(s, skeleton, group)),
            Definition::Chain(chain) => {
                chain::solve(s, skeleton, chain, &WideGoal::gather(s, skeleton, group), &mut self.links)
            }
            Definition::SpringBones(strand) => {
                let lanes = self.strand.solve(s, skeleton, strand, group, moment);
                Solved { lanes: Mask::of(s, lanes), miss: F::splat(s, 0.0) }
            }
        }
    }
}

impl SolverBatch<'_> {
    #[inline(always)]
    fn solver(&self, lane: usize, place: usize) -> Option<&ActiveSolver> {
        self.controls[lane].as_ref()?.solvers.get(place)
    }

    /// The place of the first solver of a lane, from `place` on, that has something to do.
    #[inline]
    fn next_active(&mut self, lane: usize, mut place: usize) -> usize {
        while self.solver(lane, place).is_some_and(|solver| !solver.is_active()) {
            if let Some(solver) = self.kept(lane, place) {
                solver.skip();
            }
            place += 1;
        }
        place
    }

    /// The lanes that run a solver next, and those of them that have an instance of their own.
    #[inline]
    fn group(&self, next: &[usize; LANES]) -> Option<(Group<&ActiveSolver>, u8)> {
        // The lane that is furthest behind goes first, so that one extra solver does not put the lanes out of step.
        let (mut solvers, mut longest) = ([None; LANES], &[][..]);
        for ((solver, controls), &place) in solvers.iter_mut().zip(&*self.controls).zip(next) {
            let waiting = controls.as_ref().and_then(|own| own.solvers.get(place..)).unwrap_or_default();
            *solver = waiting.first();
            if waiting.len() > longest.len() {
                longest = waiting;
            }
        }
        let (definition, mut lanes) = (&longest.first()?.definition, 0);
        for (lane, solver) in solvers.iter_mut().enumerate() {
            *solver =
                solver.filter(|solver| Arc::ptr_eq(&solver.definition, definition) || solver.definition == *definition);
            lanes |= u8::from(solver.is_some()) << lane;
        }
        Some((Group::of(solvers, self.members)?, lanes))
    }

    /// A solver to store results in, unless they are not to be kept.
    #[inline(always)]
    fn kept(&mut self, lane: usize, place: usize) -> Option<&mut ActiveSolver> {
        self.controls[lane].as_mut().filter(|_| self.is_kept)?.solvers.get_mut(place)
    }

    /// Stores what a solver has left in one lane. `miss` is `None` if it was skipped.
    #[inline]
    fn keep(&mut self, lane: usize, place: usize, miss: Option<f32>, strand: &Strand) {
        let moment = self.moment;
        let Some(solver) = self.kept(lane, place) else { return };
        match (&mut solver.spring, miss) {
            (_, None) => solver.skip(),
            (Some(state), _) => strand.save(lane, state, moment),
            (None, _) => solver.miss = miss.filter(|miss| miss.is_finite()),
        }
    }
}
