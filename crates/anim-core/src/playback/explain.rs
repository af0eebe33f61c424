//! Why a channel has its value.

use alloc::vec::Vec;
use core::fmt;

use super::explain_machine::MachineExplanation;
use super::stacks::StackRef;
use super::state::{Playback, frame_of};
use crate::channel::{Channel, Value};
use crate::error::Result;
use crate::eval::{Pass, Samples};
use crate::layer::{Kind, MEMBER, blend_of};
use crate::motion::Blend;
use crate::support::{LayerGroupId, LayerId, Subject};
use crate::target::Policy;

/// How one channel comes by its value. It prints as a small table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The value that it returns to. For a channel that is Off, the identity.
    pub base: Value,
    /// The layers that carry it with some weight, from the bottom up.
    pub layers: Vec<Contribution>,
    /// What is left of an inertial transition. It is added to any channel but a rotation, which it turns about the
    /// parent's axes.
    pub inertial_offset: Option<Value>,
    /// The state machines of the subject.
    pub machines: Vec<MachineExplanation>,
    /// The change that the host has handed in for the next apply.
    pub delta: Option<Value>,
    /// How it is shared with the host. The joints of a spawned instance are Exclusive.
    pub policy: Policy,
    /// All of these together, before any write of the host's that no apply has seen yet.
    pub result: Value,
}

/// What one layer gives to a channel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// The layer. A sequence may appear once for each of its steps that has an effect, and a state machine for each clip.
    pub layer: LayerId,
    /// Its [tag](crate::Playable::tag).
    pub tag: u64,
    /// How it blends.
    pub blend: Blend,
    /// Its weight times its fade and its mask. That of a spin is in its value already.
    pub weight: f32,
    /// Its own value, with that of the base on any axes that it leaves out.
    pub value: Value,
    /// The group that it is in, if any.
    pub group: Option<LayerGroupId>,
    /// The weight of that group times its mask, or 1. A state machine that does not mix counts as a group here.
    pub group_weight: f32,
}

impl Playback {
    pub(crate) fn explain(&self, subject: Subject, joint: usize, channel: Channel) -> Result<Explanation> {
        Ok(self.explain_stack(self.stacks.stack_at(subject, joint, channel)?, channel))
    }

    fn explain_stack(&self, stack: StackRef, channel: Channel) -> Explanation {
        let mut samples = Samples::default();
        let probe = self.stacks.probe(stack, channel, &mut samples, &frame_of!(self));
        let value = |raw| Value::of_raw(channel, raw);
        let (mut layers, mut group_weight, mut inertial_offset) = (Vec::new(), 0.0, None);
        for sample in probe.samples {
            let header = self.stacks.header_at(stack, sample.level as usize);
            let is_carried = Pass::Result.lanes(sample) >> probe.lane & 1 == 1;
            let (weight, group) = (sample.weight[probe.lane], self.layers[header.layer].group());
            if header.is(Kind::Group) {
                group_weight = weight;
            } else if header.is(Kind::Offset) {
                inertial_offset = is_carried.then(|| value(sample.value.lane(probe.lane)));
            } else if is_carried && (!header.has(MEMBER) || group_weight > 0.0) {
                let mut own = sample.value.lane(probe.lane);
                if sample.roles.partial >> probe.lane & 1 == 1 {
                    own = core::array::from_fn(|axis| if own[axis].is_nan() { probe.base[axis] } else { own[axis] });
                }
                layers.push(Contribution {
                    layer: self.layers.handle(header.layer),
                    tag: self.tag(header.layer),
                    blend: blend_of(header.flags),
                    weight,
                    value: value(own),
                    group: group.map(|group| self.group_handle(group)),
                    group_weight: if header.has(MEMBER) { group_weight } else { 1.0 },
                });
            }
        }
        let (policy, delta) = match stack {
            StackRef::Target(target) => {
                let standing = self.stacks.targets.standing(target, channel);
                (standing.policy, standing.delta.map(|change| change.applied(channel, probe.value)))
            }
            StackRef::Joint { .. } => (Policy::Exclusive, None),
        };
        let result = value(delta.map_or(probe.value, |(_, result)| result));
        let (base, delta) = (value(probe.base), delta.map(|(delta, _)| value(delta)));
        Explanation { base, layers, inertial_offset, machines: Vec::new(), delta, policy, result }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machines.iter().try_for_each(|machine| writeln!(f, "{machine}"))?;
        writeln!(f, "base      {:?}", self.base)?;
        for Contribution { layer, tag, blend, weight, value, group, group_weight } in &self.layers {
            let blend = alloc::format!("{blend:?}");
            write!(f, "{blend:<9} {value:?} at weight {weight}, from {layer:?} with tag {tag}")?;
            group.map_or(Ok(()), |group| write!(f, ", in {group:?} at weight {group_weight}"))?;
            writeln!(f)?;
        }
        self.inertial_offset.map_or(Ok(()), |offset| writeln!(f, "inertia   {offset:?}"))?;
        self.delta.map_or(Ok(()), |delta| writeln!(f, "delta     {delta:?}"))?;
        write!(f, "result    {:?} under {:?}", self.result, self.policy)
    }
}
