//! Taking up to eight instances of one rig through the stages of a pose.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use super::evaluate::Evaluator;
use super::instance::Instance;
use super::local::{Elsewhere, LocalPoses, copy_back};
use super::lod::rest_dropped_joints;
use super::matrices::JointMatrices;
use super::plan::Plan;
use super::sample::StackView;
use super::solvers::{Controls, Moment, SolverBatch, SolverStage};
use crate::asset::{RigData, TRANSFORM_ROWS, TransformBlock};
use crate::channel::{Channel, Channels};
use crate::eval::Frame;
use crate::report::{Fault, FaultKind};
use crate::simd::{LANES, Lanes, Simd, outline};
use crate::support::{Flicks, Lookahead};

/// What a thread needs to pose instances.
#[derive(Debug, Default)]
pub(super) struct Stages {
    plan: Plan,
    transforms: Evaluator<TRANSFORM_ROWS>,
    colors: Evaluator<4>,
    /// For visibilities and floats.
    scalars: Evaluator<1>,
    locals: LocalPoses,
    solvers: SolverStage,
    matrices: JointMatrices,
    /// One colour, visibility or float for the joints of one instance.
    attribute: Vec<Lanes>,
}

impl Stages {
    /// Starts a batch of at most this many instances.
    #[inline(always)]
    pub(super) fn begin(&mut self, rig: &RigData, members: usize) {
        self.plan.clear();
        self.locals.begin(rig.rest.len(), members);
    }

    /// Finds the active layers of one instance of the batch.
    #[inline(always)]
    pub(super) fn plan<S: Simd>(&mut self, s: S, instance: &Instance, frame: &Frame<'_>) -> Range<usize> {
        let is_done = instance.sample(frame).is_some() && !instance.drives_attributes();
        if is_done { 0..0 } else { self.plan.add(s, &instance.stack, frame) }
    }

    /// Samples and blends the instance of one lane, and says whether any of its attributes has changed. One that
    /// has a [sample](Instance::sample) keeps its local pose there.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        s: S,
        instance: &mut Instance,
        lane: usize,
        layers: Range<usize>,
        frame: &Frame<'_>,
        faults: &mut Vec<Fault>,
    ) -> bool {
        if instance.sample(frame).is_none() {
            let faulty = self.animate(s, instance, lane, layers.clone());
            if !faulty.is_empty() {
                report(instance, faulty, faults);
            }
        }
        if !instance.held_pose.is_empty() {
            let mut held = take(&mut instance.held_pose);
            held.copy_from_slice(instance.sample(frame).unwrap_or(self.locals.of(lane)));
            instance.held_pose = held;
        }
        instance.drives_attributes() && self.evaluate_attributes(s, instance, layers, faults)
    }

    /// Gives a lane the local pose of its layers, and names those of its channels that were not finite.
    #[inline(never)]
    fn animate<S: Simd>(&mut self, s: S, instance: &Instance, lane: usize, layers: Range<usize>) -> Channels {
        outline!(s, {
            let (plan, pose) = (&self.plan, self.locals.of(lane));
            let stack = StackView {
                stack: &instance.stack,
                plan,
                layers: &plan.layers[layers],
                channel: Channel::Position,
                first: 0,
                kept: instance.lod.as_ref().map_or(u32::MAX, |lod| lod.0.blocks),
            };
            let faulty = self.transforms.evaluate(s, &stack, &instance.base().transforms, pose);
            if let Some(lod) = &instance.lod {
                rest_dropped_joints(s, lod, &instance.rig.0.rest.transforms, pose);
            }
            faulty
        })
    }

    /// Evaluates the layers of one instance into `rows`, and says whether that was without a fault.
    #[inline(always)]
    pub(super) fn animate_alone<S: Simd>(
        &mut self,
        s: S,
        instance: &Instance,
        frame: &Frame<'_>,
        rows: &mut Vec<TransformBlock>,
    ) -> bool {
        self.locals.swap_room(rows);
        self.begin(&instance.rig.0, 1);
        let layers = self.plan.add(s, &instance.stack, frame);
        let faulty = self.animate(s, instance, 0, layers);
        self.locals.swap_room(rows);
        rows.truncate(instance.rig.0.rest.len());
        faulty.is_empty()
    }

    /// Gives a lane the local pose that its instance had at its last turn.
    #[inline(always)]
    pub(super) fn reuse_pose(&mut self, instance: &Instance, lane: usize) {
        self.locals.of(lane).copy_from_slice(&instance.held_pose);
    }

    #[inline(never)]
    fn evaluate_attributes<S: Simd>(
        &mut self,
        s: S,
        instance: &mut Instance,
        layers: Range<usize>,
        faults: &mut Vec<Fault>,
    ) -> bool {
        let Some(mut attributes) = instance.attributes.take() else { return false };
        let (rig, layers, mut changed) = (&*instance.rig.0, &self.plan.layers[layers], Channels::NONE);
        for (channel, blocks) in rig.rest.runs(attributes.driven) {
            let (stack, plan, first, kept) = (&instance.stack, &self.plan, blocks.start, u32::MAX);
            let (base, values) = (instance.base().attribute(channel, blocks.clone()), &mut self.attribute);
            values.resize(base.len(), Lanes::ZERO);
            let faulty = outline!(
                s,
                if channel == Channel::Color {
                    let stack = StackView { stack, plan, layers, channel, first, kept };
                    self.colors.evaluate(s, &stack, base.as_chunks().0, values.as_chunks_mut().0)
                } else {
                    let stack = StackView { stack, plan, layers, channel, first, kept };
                    self.scalars.evaluate(s, &stack, base.as_chunks().0, values.as_chunks_mut().0)
                }
            );
            faults.extend((!faulty.is_empty()).then(|| not_finite(instance, Some(channel))));
            if attributes.store(rig, channel, blocks, values) {
                changed |= channel.into();
            }
        }
        if changed.contains(Channels::VISIBILITY) {
            attributes.inherit_visibility(rig);
        }
        let carried = instance.stack.0.iter().fold(Channels::NONE, |all, entry| all | entry.header.channels());
        attributes.driven = carried & !Channels::TRANSFORM;
        instance.attributes = Some(attributes);
        !changed.is_empty()
    }

    /// Takes the local poses of the first `members` lanes, and puts the instances side by side.
    #[inline(always)]
    pub(super) fn transpose<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        members: usize,
        elsewhere: &Elsewhere<'_>,
        ahead: &mut Lookahead,
    ) {
        self.matrices.load(s, rig, &self.locals, members, elsewhere, ahead);
    }

    /// Runs the overrides and the solvers on the transposed poses.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&mut self, s: S, rig: &RigData, batch: SolverBatch<'_>) {
        self.solvers.run(s, rig, self.matrices.locals(), batch);
    }

    /// Writes what the solvers have changed in one lane into a copy of its local pose.
    pub(super) fn copy_solved(&mut self, lane: usize, rows: &mut [TransformBlock]) {
        for &joint in self.solvers.edited() {
            copy_back(&self.matrices.locals()[joint], lane, rows, joint);
        }
    }

    /// Takes the local pose of one instance through some controls, which keep no state from it.
    #[inline(always)]
    pub(super) fn solve_alone<S: Simd>(
        &mut self,
        s: S,
        instance: &Instance,
        own: &mut Option<Box<Controls>>,
        moment: Moment,
        rows: &mut [TransformBlock],
    ) {
        let (mut controls, rig) = ([const { None }; LANES], &*instance.rig.0);
        controls[0] = own.take();
        let placements = [&instance.placement; LANES];
        self.begin(rig, 1);
        self.transpose(s, rig, 1, &[Some(rows); LANES], &mut Lookahead::default());
        self.solve(s, rig, SolverBatch { controls: &mut controls, placements, members: 1, moment, is_kept: false });
        self.copy_solved(0, rows);
        *own = controls[0].take();
    }

    #[inline(always)]
    pub(super) fn matrices(&mut self) -> &mut JointMatrices {
        &mut self.matrices
    }
}

/// Adds a fault for each of some channels of a transform.
#[cold]
fn report(instance: &Instance, faulty: Channels, faults: &mut Vec<Fault>) {
    let channels = Channel::TRANSFORM.into_iter().filter(|&channel| faulty.contains(channel));
    faults.extend(channels.map(|channel| not_finite(instance, Some(channel))));
}

pub(super) fn not_finite(instance: &Instance, channel: Option<Channel>) -> Fault {
    Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel }
}

/// What a thread keeps from one job to the next.
#[derive(Debug, Default)]
pub(super) struct PoseScratch {
    pub(super) stages: Stages,
    /// The due slots of the job, with those of one rig together.
    pub(super) order: Vec<(usize, usize)>,
}

/// Room for reading joints between poses, which holds the pose of the latest read.
#[derive(Debug, Default)]
pub(super) struct Reader {
    pub(super) stages: Box<Stages>,
    pub(super) rows: Vec<TransformBlock>,
    /// For velocities: the pose `gap` later. That is negative for an earlier one, and 0 if there is none.
    pub(super) near: Vec<TransformBlock>,
    pub(super) gap: Flicks,
    pub(super) path: Vec<usize>,
}

/// No read outlives the borrow of its animator, so a clone starts without any.
impl Clone for Reader {
    fn clone(&self) -> Self {
        Self::default()
    }
}
