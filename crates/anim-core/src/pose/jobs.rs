//! Cutting a pose into jobs, and a job into batches of one rig.

use alloc::sync::Arc;
use core::mem::{replace, take};

use super::batch::{PoseScratch, Stages, not_finite};
use super::dirty::{DirtyState, Due, PosePass};
use super::instances::Instances;
use super::local::Elsewhere;
use super::output::{Destinations, Outcome, write_palettes, write_world};
use super::prefetch::prefetch_inputs;
use super::slot::InstanceSlot;
use super::solvers::{Moment, SolverBatch};
use crate::eval::Frame;
use crate::math::GlobalTransform;
use crate::report::Report;
use crate::simd::{LANES, Simd, dispatch};
use crate::support::{ADDRESSED_JOBS, Executor, Lookahead, run_jobs};
use crate::time::Ticks;
use crate::workers::Worker;

/// A job takes some ten microseconds, so that no thread waits long for the last one.
const JOINTS_PER_JOB: usize = 512;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_JOINTS: usize = 2048;

/// Some slots, with their parts of the two buffers.
struct Job<'a> {
    slots: &'a mut [InstanceSlot],
    states: &'a [DirtyState],
    world: &'a mut [GlobalTransform],
    palettes: &'a mut [GlobalTransform],
    /// Where those parts start.
    world_start: usize,
    palette_start: usize,
}

impl Instances {
    /// Evaluates the instances that have changed and whose turn it is.
    pub(crate) fn pose(&mut self, frame: &Frame<'_>, ticks: Ticks, executor: &dyn Executor) -> Report {
        let count = if self.cut(ticks) < MIN_PARALLEL_JOINTS { 1 } else { self.cuts.len() };
        let (mut slots, mut world, mut palettes) = (&mut self.slots[..], &mut self.world[..], &mut self.palettes[..]);
        let (mut states, mut ends) = (&self.states[..], (0, 0));
        let jobs = self.cuts.iter().filter_map(|&count| {
            let slots = slots.split_off_mut(..count)?;
            let last = slots.last()?;
            let (world_start, palette_start) = replace(&mut ends, (last.world.end, last.palette.end));
            let world = world.split_off_mut(..last.world.end - world_start)?;
            let palettes = palettes.split_off_mut(..last.palette.end - palette_start)?;
            Some(Job { slots, states: states.split_off(..count)?, world, palettes, world_start, palette_start })
        });
        let workers = &self.workers;
        run_jobs(executor, count, jobs, |job| {
            let mut worker = workers.take();
            worker.run(job, frame, ticks.last);
            workers.put_back(worker);
        });

        self.workers.collect(&mut self.faults)
    }

    /// Marks the due slots, and notes how many slots each job takes, of which the last is due. Gives the number of due joints.
    fn cut(&mut self, ticks: Ticks) -> usize {
        let is_repeat = replace(&mut self.posed_on, ticks.last) == ticks.last;
        let pass = PosePass { ticks, clocks_moved: take(&mut self.clocks_moved), is_repeat };
        if take(&mut self.republish) {
            let instances = self.slots.iter_mut().filter_map(|slot| slot.instance.as_mut());
            instances.for_each(|instance| instance.note_change(ticks.last));
        }
        self.cuts.clear();
        let (mut start, mut end, mut due, mut joints, mut total) = (0, 0, 0, 0, 0);
        let size = JOINTS_PER_JOB.max(self.world.len() / (ADDRESSED_JOBS / 2)).min(8 * MIN_PARALLEL_JOINTS);
        for (index, (state, slot)) in self.states.iter_mut().zip(&mut self.slots).enumerate() {
            state.decide(slot, pass);
            if state.due != Due::Nothing {
                (end, due, joints) = (index + 1, due + 1, joints + state.joints as usize + 1);
                if joints >= size && due % LANES == 0 {
                    self.cuts.push(end - start);
                    (start, due, joints, total) = (end, 0, 0, total + joints);
                }
            }
        }
        if due != 0 {
            self.cuts.push(end - start);
        }
        total + joints
    }
}

impl Worker<PoseScratch> {
    fn run(&mut self, mut job: Job<'_>, frame: &Frame<'_>, tick: u64) {
        let mut order = take(&mut self.scratch.order);
        order.clear();
        let due = job.slots.iter().enumerate().filter(|&(index, _)| job.states[index].due != Due::Nothing);
        // Each batch asks for those after it, and this for the first ones.
        due.clone().take(2 * LANES).for_each(|(_, slot)| slot.prefetch_stack());
        order.extend(due.filter_map(|(index, slot)| Some((Arc::as_ptr(&slot.instance.as_ref()?.rig.0).addr(), index))));
        // Lanes are independent, so it does not matter that addresses differ from run to run.
        order.sort_unstable();
        order.iter().take(LANES).for_each(|&(_, index)| job.slots[index].prefetch_layers(frame));
        for members in order.chunk_by(|a, b| a.0 == b.0).flat_map(|same_rig| same_rig.chunks(LANES)) {
            dispatch!(frame.level, s => self.run_batch(s, &mut job, members, frame, tick));
        }
        self.scratch.order = order;
    }

    #[inline(always)]
    fn run_batch<S: Simd>(
        &mut self,
        s: S,
        job: &mut Job<'_>,
        members: &[(usize, usize)],
        frame: &Frame<'_>,
        tick: u64,
    ) {
        let (stages, mut layers) = (&mut self.scratch.stages, [const { 0..0 }; LANES]);
        let (world_start, palette_start) = (job.world_start, job.palette_start);
        for (lane, &(_, index)) in members.iter().enumerate() {
            let Some(instance) = &job.slots[index].instance else { continue };
            if lane == 0 {
                stages.begin(&instance.rig.0, LANES);
            }
            if job.states[index].due == Due::Everything {
                layers[lane] = stages.plan(s, instance, frame);
            }
        }
        let (mut has_controls, mut ahead) = (false, Lookahead::default());
        job.list_output(members, &mut ahead);
        // Spare lanes have nothing to report.
        let mut outcome = Outcome { changed: (0xFF00u16 >> (LANES - members.len())) as u8, non_finite: 0 };
        for (lane, (&(_, index), layers)) in members.iter().zip(layers).enumerate() {
            prefetch_inputs(job.slots, index, LANES, frame);
            (0..job.slots[index].world.len().div_ceil(32)).for_each(|_| ahead.fetch(6));
            let InstanceSlot { instance: Some(instance), palette, .. } = &mut job.slots[index] else { continue };
            if let Some(history) = &mut instance.history {
                history.save_palettes(&job.palettes[palette.start - palette_start..][..palette.len()], tick);
            }
            if job.states[index].due == Due::Placement {
                stages.reuse_pose(instance, lane);
                continue;
            }
            let is_changed = stages.evaluate(s, instance, lane, layers, frame, &mut self.faults);
            if let Some(controls) = &instance.controls {
                controls.prefetch_grounds();
                has_controls = true;
            }
            outcome.changed |= u8::from(is_changed || instance.new) << lane;
        }

        let Some(first) = &job.slots[members[0].1].instance else { return };
        let samples = if has_controls { job.samples(members, frame) } else { [None; LANES] };
        stages.transpose(s, &first.rig.0, members.len(), &samples, &mut ahead);
        if has_controls {
            job.solve(s, stages, members, Moment { tick, now: frame.clocks.now(0) });
        }

        let Some(first) = &job.slots[members[0].1].instance else { return };
        let (rig, mut placements) = (&*first.rig.0, [first.root(); LANES]);
        let mut world = Destinations { buffer: job.world, starts: [0; LANES] };
        let mut palettes = Destinations { buffer: job.palettes, starts: [0; LANES] };
        for lane in 0..LANES {
            let slot = &job.slots[members[lane.min(members.len() - 1)].1];
            placements[lane] = slot.instance.as_ref().unwrap_or(first).root();
            (world.starts[lane], palettes.starts[lane]) =
                (slot.world.start - world_start, slot.palette.start - palette_start);
        }
        let (joints, matrices) = (rig.joints.len(), stages.propagate(s, rig, placements, &mut ahead));
        // The longer loop comes first, so that the other's memory arrives meanwhile.
        write_palettes(s, rig, matrices, &mut palettes, &mut outcome, &mut ahead);
        write_world(s, rig, matrices, &mut world, &mut outcome);

        for (lane, &(_, index)) in members.iter().enumerate() {
            let Some(instance) = &mut job.slots[index].instance else { continue };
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

impl Job<'_> {
    /// The local poses that were evaluated ahead, of the members whose turn it is.
    #[inline(never)]
    fn samples(&self, members: &[(usize, usize)], frame: &Frame<'_>) -> Elsewhere<'_> {
        let mut samples = [None; LANES];
        for (sample, &(_, index)) in samples.iter_mut().zip(members) {
            if self.states[index].due == Due::Everything {
                *sample = self.slots[index].instance.as_ref().and_then(|instance| instance.sample(frame));
            }
        }
        samples
    }

    /// Runs the overrides and the solvers of the members whose turn it is.
    #[inline(never)]
    fn solve<S: Simd>(&mut self, s: S, stages: &mut Stages, members: &[(usize, usize)], moment: Moment) {
        let mut controls = [const { None }; LANES];
        for (controls, &(_, index)) in controls.iter_mut().zip(members) {
            if self.states[index].due == Due::Everything {
                *controls = self.slots[index].instance.as_mut().and_then(|instance| instance.controls.take());
            }
        }
        let instance = |lane: usize| self.slots[members[lane.min(members.len() - 1)].1].instance.as_ref();
        if let Some(first) = instance(0) {
            let placements = core::array::from_fn(|lane| &instance(lane).unwrap_or(first).placement);
            let batch =
                SolverBatch { controls: &mut controls, placements, members: members.len(), moment, is_kept: true };
            stages.solve(s, &first.rig.0, batch);
        }
        for (lane, (controls, &(_, index))) in controls.iter_mut().zip(members).enumerate() {
            if let (Some(_), Some(instance)) = (&controls, &mut self.slots[index].instance) {
                instance.controls = controls.take();
                if !instance.held_pose.is_empty() {
                    stages.copy_solved(lane, &mut instance.held_pose);
                }
            }
        }
    }

    /// Lists the palettes of a batch and then its world matrices, for the earlier stages to ask for. They are stored in
    /// eight streams at once, which the processor does not foresee.
    #[inline(always)]
    fn list_output(&self, members: &[(usize, usize)], ahead: &mut Lookahead) {
        let runs = members.chunk_by(|a, b| a.1 + 1 == b.1).rev();
        let runs = runs.map(|run| [run[0].1, run[run.len() - 1].1].map(|index| &self.slots[index]));
        for [first, last] in runs.clone() {
            ahead.add(&self.world[first.world.start - self.world_start..last.world.end - self.world_start]);
        }
        for [first, last] in runs {
            ahead.add(&self.palettes[first.palette.start - self.palette_start..last.palette.end - self.palette_start]);
        }
    }
}
