//! Taking up to eight instances of one rig through the stages of a pose.

use alloc::vec::Vec;
use core::ops::Range;

use super::evaluate::{Evaluator, room};
use super::instance::Instance;
use super::local::LocalPoses;
use super::lod::rest_dropped_joints;
use super::matrices::JointMatrices;
use super::plan::Plan;
use super::sample::{ANY_CHANNEL, ChannelStack};
use crate::asset::RigData;
use crate::channel::{Channel, Channels};
use crate::eval::Frame;
use crate::math::GlobalTransform;
use crate::report::{Fault, FaultKind};
use crate::simd::{LANES, Lanes, Simd, outline};

/// What a thread needs to pose instances.
#[derive(Debug, Default)]
pub(super) struct Stages {
    plan: Plan,
    evaluator: Evaluator,
    locals: LocalPoses,
    matrices: JointMatrices,
    /// One colour, visibility or float for the joints of one instance.
    attribute: Vec<Lanes>,
}

impl Stages {
    /// Starts a batch.
    #[inline(always)]
    pub(super) fn begin(&mut self, rig: &RigData) {
        self.plan.clear();
        self.locals.begin(rig.rest.len());
    }

    /// Finds the active layers of one instance of the batch.
    #[inline(always)]
    pub(super) fn plan<S: Simd>(&mut self, s: S, instance: &Instance, frame: &Frame<'_>) -> Range<usize> {
        self.plan.add(s, &instance.stack, frame)
    }

    /// Samples and blends the instance of one lane, and says whether any of its attributes has changed.
    #[inline(never)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        s: S,
        instance: &mut Instance,
        lane: usize,
        layers: Range<usize>,
        faults: &mut Vec<Fault>,
    ) -> bool {
        outline!(s, {
            let (evaluator, pose, base) = (&mut self.evaluator, self.locals.of(lane), instance.base());
            let (plan, all) = (&self.plan, 0..base.len());
            let stack = |channel| ChannelStack {
                stack: &instance.stack,
                plan,
                layers: &plan.layers[layers.clone()],
                channel,
                first: 0,
                kept: instance.lod.as_ref().map_or(u32::MAX, |lod| lod.0.blocks),
            };
            let finite = [
                evaluator.evaluate::<S, 3, 0>(
                    s,
                    &stack(Channel::Position),
                    base.rows(Channel::Position, all.clone()).as_chunks().0,
                    pose.positions,
                ),
                evaluator.evaluate::<S, 4, 1>(
                    s,
                    &stack(Channel::Rotation),
                    base.rows(Channel::Rotation, all.clone()).as_chunks().0,
                    pose.rotations,
                ),
                evaluator.evaluate::<S, 3, 2>(
                    s,
                    &stack(Channel::Scale),
                    base.rows(Channel::Scale, all).as_chunks().0,
                    pose.scales,
                ),
            ];
            for (channel, _) in Channel::TRANSFORM.into_iter().zip(finite).filter(|(_, finite)| !finite) {
                faults.push(not_finite(instance, Some(channel)));
            }
            if let Some(lod) = &instance.lod {
                rest_dropped_joints(s, lod, &instance.rig.0.rest, self.locals.of(lane));
            }
            if !instance.held_pose.is_empty() {
                instance.held_pose.copy_from_slice(self.locals.rows_of(lane));
            }
            let is_driven = instance.attributes.as_ref().is_some_and(|attributes| !attributes.driven.is_empty());
            is_driven && self.evaluate_attributes(s, instance, layers, faults)
        })
    }

    /// Gives a lane the local pose that its instance had at its last turn.
    #[inline(always)]
    pub(super) fn reuse_pose(&mut self, instance: &Instance, lane: usize) {
        self.locals.rows_of(lane).copy_from_slice(&instance.held_pose);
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
            let stack = ChannelStack {
                stack: &instance.stack,
                plan: &self.plan,
                layers,
                channel,
                first: blocks.start,
                kept: u32::MAX,
            };
            let base = instance.base().rows(channel, blocks.clone());
            let values = room(&mut self.attribute, 0, base.len());
            let is_finite = outline!(
                s,
                match channel {
                    Channel::Color => {
                        self.evaluator.evaluate::<S, 4, 3>(s, &stack, base.as_chunks().0, values.as_chunks_mut().0)
                    }
                    _ => self.evaluator.evaluate::<S, 1, ANY_CHANNEL>(
                        s,
                        &stack,
                        base.as_chunks().0,
                        values.as_chunks_mut().0,
                    ),
                }
            );
            faults.extend((!is_finite).then(|| not_finite(instance, Some(channel))));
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

    /// Takes the local poses of the first `members` lanes to matrices under these placements.
    #[inline(always)]
    pub(super) fn propagate<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        members: usize,
        placements: [&GlobalTransform; LANES],
    ) -> &JointMatrices {
        self.matrices.compute(s, rig, &self.locals, members, placements);
        &self.matrices
    }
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
