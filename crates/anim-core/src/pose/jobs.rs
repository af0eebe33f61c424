//! Cutting a pose into jobs, and a job into batches of one rig.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::clips::Local;
use super::instances::{InstanceSlot, Instances};
use super::locals::{Room, update_looks, write_locals};
use super::matrices::{Batch, Matrix, Output, propagate};
use super::turn::DirtyState;
use crate::eval::Frame;
use crate::math::GlobalTransform;
use crate::report::{Fault, FaultKind, Report};
use crate::simd::{LANES, Lanes, Simd, dispatch};
use crate::support::{ADDRESSED_JOBS, Executor, prefetch_all, run_jobs};
use crate::time::Ticks;
use crate::workers::Worker;

/// A job takes some ten microseconds, so that no thread waits long for the last one.
const JOINTS_PER_JOB: usize = 512;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_JOINTS: usize = 2048;

/// What a thread needs to pose instances.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    room: Room,
    /// The due slots of the job, with those of one rig together.
    order: Vec<(usize, usize)>,
    locals: Vec<Local>,
    matrices: Vec<Matrix>,
}

/// Some slots, with their parts of the two buffers.
struct Job<'a> {
    slots: &'a mut [InstanceSlot],
    turns: &'a [DirtyState],
    world: &'a mut [GlobalTransform],
    palettes: &'a mut [GlobalTransform],
}

impl Instances {
    /// Evaluates the instances that have changed and whose turn it is.
    pub(crate) fn pose(&mut self, frame: &Frame<'_>, ticks: Ticks, executor: &dyn Executor) -> Report {
        let count = if self.cut(ticks) < MIN_PARALLEL_JOINTS { 1 } else { self.cuts.len() };
        let (mut slots, mut world, mut palettes) = (&mut self.slots[..], &mut self.world[..], &mut self.palettes[..]);
        let mut turns = &self.turns[..];
        let jobs = self.cuts.iter().filter_map(|&count| {
            let slots = slots.split_off_mut(..count)?;
            let (first, last) = (slots.first()?, slots.last()?);
            let world = world.split_off_mut(..last.world.end - first.world.start)?;
            let palettes = palettes.split_off_mut(..last.palette.end - first.palette.start)?;
            Some(Job { slots, turns: turns.split_off(..count)?, world, palettes })
        });
        let workers = &self.workers;
        run_jobs(executor, count, jobs, |job| {
            let mut worker = workers.take();
            worker.run(job, frame, ticks.last);
            workers.put_back(worker);
        });

        self.workers.collect(&mut self.faults)
    }

    /// Marks the due slots, and notes how many slots each job takes. Gives the number of due joints.
    fn cut(&mut self, ticks: Ticks) -> usize {
        let (moved, republish) = (core::mem::take(&mut self.clocks_moved), core::mem::take(&mut self.republish));
        self.cuts.clear();
        let (mut slots, mut due, mut joints, mut total) = (0, 0, 0, 0);
        let size = JOINTS_PER_JOB.max(self.world.len() / (ADDRESSED_JOBS / 2)).min(8 * MIN_PARALLEL_JOINTS);
        for instance in self.slots.iter_mut().take_while(|_| republish).filter_map(|index| index.instance.as_mut()) {
            instance.changed_on = Some(ticks.last);
        }
        for (turn, index) in self.turns.iter_mut().zip(&mut self.slots) {
            turn.decide(index, ticks, moved);
            slots += 1;
            if turn.due {
                (due, joints) = (due + 1, joints + turn.joints as usize + 1);
                if joints >= size && due % LANES == 0 {
                    self.cuts.push(slots);
                    (slots, due, joints, total) = (0, 0, 0, total + joints);
                }
            }
        }
        if due != 0 {
            self.cuts.push(slots);
        }
        total + joints
    }
}

impl Worker<Scratch> {
    fn run(&mut self, mut job: Job<'_>, frame: &Frame<'_>, tick: u64) {
        let mut order = core::mem::take(&mut self.scratch.order);
        order.clear();
        let due = job.slots.iter().enumerate().filter(|&(index, _)| job.turns[index].due);
        // Each batch asks for those after it, and this for the first ones.
        due.clone().take(2 * LANES).for_each(|(_, index)| index.prefetch_stack());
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
        let (world_start, palette_start) = (job.slots[0].world.start, job.slots[0].palette.start);
        let joints = job.slots[members[0].1].world.len();
        if self.scratch.matrices.len() <= joints {
            self.scratch.locals.resize(joints.next_multiple_of(LANES), [Lanes::ZERO; 10]);
            self.scratch.matrices.resize(joints + 1, [Lanes::ZERO; 12]);
        }
        let mut changed = 0;
        self.scratch.room.begin(members.iter().filter_map(|&(_, index)| job.slots[index].instance.as_ref()), frame);
        for (lane, &(_, index)) in members.iter().enumerate() {
            let InstanceSlot { world, palette, .. } = &job.slots[index];
            // The matrices are stored in eight streams at once, which the processor does not foresee.
            prefetch_matrices(&job.world[world.start - world_start..][..world.len()]);
            prefetch_matrices(&job.palettes[palette.start - palette_start..][..palette.len()]);
            if let Some(index) = job.slots.get(index + 2 * LANES) {
                index.prefetch_stack();
            }
            if let Some(index) = job.slots.get(index + LANES) {
                index.prefetch_layers(frame);
            }
            let Some(instance) = &mut job.slots[index].instance else { continue };
            write_locals(s, instance, lane, &mut self.scratch.locals, &mut self.scratch.room, frame, &mut self.faults);
            let looks_changed = instance.attributes.is_some()
                && update_looks(s, instance, &mut self.scratch.room.sampler, frame, &mut self.faults);
            changed |= u8::from(instance.new || looks_changed) << lane;
        }

        // Spare lanes repeat the last instance, and store what it stacks.
        let slots: [&InstanceSlot; LANES] =
            core::array::from_fn(|lane| &job.slots[members[lane.min(members.len() - 1)].1]);
        let Some(first) = &slots[0].instance else { return };
        let placements = slots.map(|index| &index.instance.as_ref().unwrap_or(first).placement);
        let batch = Batch { rig: &first.rig.0, members: members.len(), placements };
        let world = Output { buffer: job.world, starts: slots.map(|index| index.world.start - world_start) };
        let palettes = Output { buffer: job.palettes, starts: slots.map(|index| index.palette.start - palette_start) };
        let outcome =
            propagate(s, &batch, &mut self.scratch.locals, &mut self.scratch.matrices, [world, palettes], changed);

        for (lane, &(_, index)) in members.iter().enumerate() {
            let Some(instance) = &mut job.slots[index].instance else { continue };
            instance.new = false;
            if outcome.changed >> lane & 1 == 1 {
                instance.changed_on = Some(tick);
                self.report.written += joints;
            } else {
                self.report.skipped += joints;
            }
            if outcome.non_finite >> lane & 1 == 1 {
                self.faults.push(Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel: None });
            }
        }
    }
}

/// Asks for as many matrices as eight instances can keep in the cache together.
#[inline(always)]
fn prefetch_matrices(matrices: &[GlobalTransform]) {
    prefetch_all::<[f32; 4]>(bytemuck::cast_slice(&matrices[..matrices.len().min(128)]));
}

impl InstanceSlot {
    #[inline(always)]
    fn prefetch_stack(&self) {
        self.instance.iter().for_each(|instance| prefetch_all(&instance.stack.0));
    }

    #[inline(always)]
    fn prefetch_layers(&self, frame: &Frame<'_>) {
        for entry in self.instance.iter().flat_map(|instance| &instance.stack.0) {
            frame.layers.prefetch(entry.header.layer);
        }
    }
}
