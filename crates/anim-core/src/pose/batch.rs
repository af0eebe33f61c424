//! Taking up to eight instances of one rig through the stages of a pose.

use alloc::vec::Vec;
use core::ops::Range;

use super::evaluate::{ANY_CHANNEL, ChannelJob, Evaluator};
use super::instance::Instance;
use super::local::LocalPoses;
use super::matrices::JointMatrices;
use super::plan::{ActiveLayer, Plan};
use super::sample::ChannelStack;
use crate::asset::{RigData, Strided};
use crate::channel::{Channel, Channels};
use crate::eval::Frame;
use crate::math::GlobalTransform;
use crate::report::{Fault, FaultKind};
use crate::simd::{Block, LANES, Lanes, Simd};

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
        self.locals.reserve(rig.rest.len());
    }

    /// Finds the active layers of one instance of the batch.
    #[inline(always)]
    pub(super) fn plan<S: Simd>(&mut self, s: S, instance: &Instance, frame: &Frame<'_>) -> Range<usize> {
        self.plan.add(s, &instance.stack, frame)
    }

    /// Samples and blends the instance of one lane, and says whether any of its attributes has changed.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        s: S,
        instance: &mut Instance,
        lane: usize,
        layers: Range<usize>,
        faults: &mut Vec<Fault>,
    ) -> bool {
        let (plan, evaluator, locals) = (&self.plan, &mut self.evaluator, &mut self.locals);
        let active = &plan.layers[layers.clone()];
        let finite = [
            evaluator.evaluate::<S, 3, 0>(
                s,
                job(instance, plan, active, Channel::Position, locals.channel_mut(lane, Channel::Position)),
            ),
            evaluator.evaluate::<S, 4, 1>(
                s,
                job(instance, plan, active, Channel::Rotation, locals.channel_mut(lane, Channel::Rotation)),
            ),
            evaluator.evaluate::<S, 3, 2>(
                s,
                job(instance, plan, active, Channel::Scale, locals.channel_mut(lane, Channel::Scale)),
            ),
        ];
        for (channel, _) in Channel::TRANSFORM.into_iter().zip(finite).filter(|(_, finite)| !finite) {
            faults.push(not_finite(instance, Some(channel)));
        }
        let is_driven = instance.attributes.as_ref().is_some_and(|attributes| !attributes.driven.is_empty());
        is_driven && self.evaluate_attributes(s, instance, layers, faults)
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
        let (rig, active, driven, mut changed) =
            (&*instance.rig.0, &self.plan.layers[layers], attributes.driven, Channels::NONE);
        self.attribute.resize(self.attribute.len().max(4 * rig.rest.len()), Lanes::ZERO);
        for channel in rig.rest.channels().filter(|&channel| driven.contains(channel)) {
            let job = job(
                instance,
                &self.plan,
                active,
                channel,
                Strided { lanes: &mut self.attribute[..], first: 0, stride: 4 },
            );
            let is_finite = match channel {
                Channel::Color => self.evaluator.evaluate::<S, 4, 3>(s, job),
                _ => self.evaluator.evaluate::<S, 1, ANY_CHANNEL>(s, job),
            };
            faults.extend((!is_finite).then(|| not_finite(instance, Some(channel))));
            for block in rig.rest.blocks_with(channel) {
                if attributes.store(rig, channel, block, &Block(self.attribute.as_chunks().0[block])) {
                    changed |= channel.into();
                }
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
        self.locals.transpose(s, rig.rest.len(), members);
        self.matrices.compute(s, rig, &self.locals, placements);
        &self.matrices
    }
}

#[inline(always)]
fn job<'a>(
    instance: &'a Instance,
    plan: &'a Plan,
    layers: &'a [ActiveLayer],
    channel: Channel,
    out: Strided<&'a mut [Lanes]>,
) -> ChannelJob<'a> {
    let base = instance.base();
    let stack = ChannelStack { stack: &instance.stack, plan, blocks: base.blocks_with(channel) };
    ChannelJob { stack, layers, channel, base: base.channel(channel), out }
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
