//! Cutting a pose into jobs, and a job into batches of one rig.

use alloc::sync::Arc;
use core::mem::{replace, take};
use core::ops::Range;

use super::batch::PoseScratch;
use super::dirty::{Due, PosePass};
use super::instances::Instances;
use super::members::Job;
use super::prefetch::prefetch_inputs;
use crate::eval::Frame;
use crate::report::Report;
use crate::simd::{LANES, dispatch};
use crate::support::{ADDRESSED_JOBS, Executor, Lookahead, run_jobs};
use crate::time::Ticks;
use crate::workers::Worker;

/// A short job takes some fifteen microseconds, so that no thread waits long for the last one. A long one wastes less
/// on its first batch, whose memory nothing has asked for.
const JOINTS_PER_JOB: Range<usize> = 1024..16384;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_JOINTS: usize = 2048;

impl Instances {
    /// Evaluates the instances that have changed and whose turn it is.
    pub(crate) fn pose(&mut self, frame: &Frame<'_>, ticks: Ticks, executor: &dyn Executor) -> Report {
        let count = if self.cut(ticks, executor.is_serial()) < MIN_PARALLEL_JOINTS { 1 } else { self.cuts.len() };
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
    fn cut(&mut self, ticks: Ticks, is_serial: bool) -> usize {
        let is_repeat = replace(&mut self.posed_on, ticks.last) == ticks.last;
        let pass = PosePass { ticks, clocks_moved: take(&mut self.clocks_moved), is_repeat };
        if take(&mut self.republish) {
            let instances = self.slots.iter_mut().filter_map(|slot| slot.instance.as_mut());
            instances.for_each(|instance| instance.note_change(ticks.last));
        }
        self.cuts.clear();
        let (mut start, mut end, mut due, mut joints, mut total) = (0, 0, 0, 0, 0);
        let share = if is_serial { usize::MAX } else { self.world.len() / (ADDRESSED_JOBS / 2) };
        let size = share.clamp(JOINTS_PER_JOB.start, JOINTS_PER_JOB.end);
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
        let mut batches = order.chunk_by(|a, b| a.0 == b.0).flat_map(|same_rig| same_rig.chunks(LANES)).peekable();
        let [mut ahead, mut later] = [&mut Lookahead::default(), &mut Lookahead::default()];
        job.list_output(batches.peek().copied().unwrap_or_default(), ahead);
        while let Some(members) = batches.next() {
            members.iter().for_each(|&(_, index)| prefetch_inputs(job.slots, index, LANES, frame));
            job.list_output(batches.peek().copied().unwrap_or_default(), later);
            dispatch!(frame.level, s => self.run_batch(s, &mut job, members, [&mut *ahead, &mut *later], frame, tick));
            (ahead, later) = (later, ahead);
        }
        self.scratch.order = order;
    }
}
