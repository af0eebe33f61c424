//! One batch of a job, from the slots of its members to their matrices and palettes.

use core::ops::Range;

use super::batch::{PoseScratch, Stages, not_finite};
use super::dirty::{DirtyState, Due};
use super::instance::Instance;
use super::local::Elsewhere;
use super::output::{Destinations, Outcome, write_palettes, write_world};
use super::slot::InstanceSlot;
use super::solvers::{Moment, SolverBatch};
use crate::eval::Frame;
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd};
use crate::support::Lookahead;
use crate::workers::Worker;

/// Some slots, with their parts of the two buffers.
pub(super) struct Job<'a> {
    pub(super) slots: &'a mut [InstanceSlot],
    pub(super) states: &'a [DirtyState],
    pub(super) world: &'a mut [GlobalTransform],
    pub(super) palettes: &'a mut [GlobalTransform],
    /// Where those parts start.
    pub(super) world_start: usize,
    pub(super) palette_start: usize,
}

impl Job<'_> {
    /// Lists the world matrices of a batch and then its palettes, for the earlier stages to ask for. They are stored in
    /// eight streams at once, which the processor does not foresee.
    #[inline(always)]
    pub(super) fn list_output(&self, order: &[(usize, usize)], ahead: &mut Lookahead) {
        // The indices rise, so this says that all lie side by side.
        let is_one_run = order.last().zip(order.first()).is_some_and(|(last, first)| last.1 - first.1 < order.len());
        let runs = order.rchunks(if is_one_run { LANES } else { 1 });
        let runs = runs.map(|run| [run[0].1, run[run.len() - 1].1].map(|index| &self.slots[index]));
        ahead.clear();
        for [first, last] in runs.clone() {
            ahead.add(&self.palettes[first.palette.start - self.palette_start..last.palette.end - self.palette_start]);
        }
        for [first, last] in runs {
            ahead.add(&self.world[first.world.start - self.world_start..last.world.end - self.world_start]);
        }
    }
}

/// The instance of one lane.
struct Member<'a> {
    instance: &'a mut Instance,
    /// Its layers in the plan, unless it only puts the pose that it holds under a new placement.
    layers: Option<Range<usize>>,
}

/// The members of a batch. They fill its first lanes, and the others repeat the last.
type Members<'a> = [Option<Member<'a>>; LANES];

impl Worker<PoseScratch> {
    /// `order` has the indices of one to eight slots of one rig, rising.
    ///
    /// Each stage asks for a share of the output, `ahead`, as large as its share of the time. The last one asks for
    /// that of the `later` batch.
    #[inline(always)]
    pub(super) fn run_batch<S: Simd>(
        &mut self,
        s: S,
        job: &mut Job<'_>,
        order: &[(usize, usize)],
        [ahead, later]: [&mut Lookahead; 2],
        frame: &Frame<'_>,
        tick: u64,
    ) {
        let (stages, mut members) = (&mut self.scratch.stages, [const { None }; LANES]);
        let mut world = Destinations { buffer: job.world, starts: [0; LANES] };
        let mut palettes = Destinations { buffer: job.palettes, starts: [0; LANES] };
        let Some(first) = &job.slots[order[0].1].instance else { return };
        let (joints, entries) = (first.rig.0.joints.len(), job.slots[order[0].1].palette.len());
        stages.begin(&first.rig.0, LANES);
        let (mut slots, mut passed) = (job.slots.iter_mut(), 0);
        for (lane, (member, &(_, index))) in members.iter_mut().zip(order).enumerate() {
            ahead.fetch(4);
            let Some(slot) = slots.nth(index - passed) else { return };
            let Some(instance) = &mut slot.instance else { return };
            (world.starts[lane], palettes.starts[lane]) =
                (slot.world.start - job.world_start, slot.palette.start - job.palette_start);
            let layers =
                if job.states[index].due == Due::Everything { Some(stages.plan(s, instance, frame)) } else { None };
            (*member, passed) = (Some(Member { instance, layers }), index + 1);
        }
        let mut has_controls = false;
        world.fill_spare_lanes(order.len());
        palettes.fill_spare_lanes(order.len());
        // Spare lanes have nothing to report.
        let mut outcome = Outcome { changed: (0xFF00u16 >> (LANES - order.len())) as u8, non_finite: 0 };
        let rounds = joints.div_ceil(32);
        for (lane, member) in members.iter_mut().enumerate() {
            let Some(Member { instance, layers }) = member else { break };
            (0..rounds).for_each(|_| ahead.fetch(6));
            if let Some(history) = &mut instance.history {
                history.save_palettes(&palettes.buffer[palettes.starts[lane]..][..entries], tick);
            }
            let Some(layers) = layers.clone() else {
                stages.reuse_pose(instance, lane);
                continue;
            };
            let is_changed = stages.evaluate(s, instance, lane, layers, frame, &mut self.faults);
            if let Some(controls) = &instance.controls {
                controls.prefetch_grounds();
                has_controls = true;
            }
            outcome.changed |= u8::from(is_changed || instance.new) << lane;
        }

        let Some(first) = &members[0] else { return };
        let samples = if has_controls { samples(&members, frame) } else { [None; LANES] };
        stages.transpose(s, &first.instance.rig.0, order.len(), &samples, ahead);
        if has_controls {
            solve(s, stages, &mut members, Moment { tick, now: frame.clocks.now(0) });
        }

        let Some(first) = &members[0] else { return };
        let rig = &*first.instance.rig.0;
        let (roots, matrices) = (each_lane(&members, first.instance, Instance::root), stages.matrices());
        write_world(s, rig, roots, matrices, &mut world, &mut outcome, ahead);
        write_palettes(s, rig, matrices, &mut palettes, &mut outcome, later);

        for (lane, member) in members.iter_mut().enumerate() {
            let Some(Member { instance, .. }) = member else { break };
            instance.new = false;
            if outcome.changed >> lane & 1 == 1 {
                instance.note_change(tick);
                self.report.written += joints;
            } else {
                self.report.skipped += joints;
            }
            if outcome.non_finite >> lane & 1 == 1 {
                self.faults.push(not_finite(instance, None));
            }
        }
    }
}

/// One placement of the instance of each lane.
#[inline(always)]
fn each_lane<'a>(
    members: &'a Members<'_>,
    mut latest: &'a Instance,
    placement: impl Fn(&'a Instance) -> &'a GlobalTransform,
) -> [&'a GlobalTransform; LANES] {
    let mut all = [placement(latest); LANES];
    for (own, member) in all.iter_mut().zip(members) {
        latest = member.as_ref().map_or(latest, |member| member.instance);
        *own = placement(latest);
    }
    all
}

/// The local poses that were evaluated ahead, of the members whose turn it is.
#[inline(never)]
fn samples<'a>(members: &'a Members<'_>, frame: &Frame<'_>) -> Elsewhere<'a> {
    members.each_ref().map(|member| member.as_ref().filter(|member| member.layers.is_some())?.instance.sample(frame))
}

/// Runs the overrides and the solvers of the members whose turn it is.
#[inline(never)]
fn solve<S: Simd>(s: S, stages: &mut Stages, members: &mut Members<'_>, moment: Moment) {
    let mut controls = members
        .each_mut()
        .map(|member| member.as_mut().filter(|member| member.layers.is_some())?.instance.controls.take());
    if let Some(first) = &members[0] {
        let placements = each_lane(members, first.instance, |instance| &instance.placement);
        let count = members.iter().flatten().count();
        let batch = SolverBatch { controls: &mut controls, placements, members: count, moment, is_kept: true };
        stages.solve(s, &first.instance.rig.0, batch);
    }
    for (lane, (controls, member)) in controls.into_iter().zip(members).enumerate() {
        if let (Some(_), Some(Member { instance, .. })) = (&controls, member) {
            instance.controls = controls;
            if !instance.held_pose.is_empty() {
                stages.copy_solved(lane, &mut instance.held_pose);
            }
        }
    }
}
