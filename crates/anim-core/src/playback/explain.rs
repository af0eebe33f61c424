//! Why a channel has its value.

use alloc::vec::Vec;
use core::fmt;

use super::stacks::StackRef;
use super::state::{Playback, frame_of};
use crate::channel::{Channel, Value};
use crate::error::Result;
use crate::eval::{JointSampler, Pass};
use crate::layer::blend_of;
use crate::motion::Blend;
use crate::support::{LayerId, Subject};
use crate::target::Policy;

/// How one channel comes by its value. It prints as a small table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The value that it returns to. For a channel that is Off, the identity.
    pub base: Value,
    /// The layers that carry it with some weight, from the bottom up.
    pub layers: Vec<Contribution>,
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
    /// The layer. A sequence may appear once for each of its steps.
    pub layer: LayerId,
    /// Its [tag](crate::Playable::tag).
    pub tag: u64,
    /// How it blends.
    pub blend: Blend,
    /// Its weight times its fade and its mask. That of a spin is in its value already.
    pub weight: f32,
    /// Its own value.
    pub value: Value,
}

impl Playback {
    pub(crate) fn explain(&self, subject: Subject, joint: usize, channel: Channel) -> Result<Explanation> {
        Ok(self.explain_stack(self.stacks.stack_at(subject, joint, channel)?, channel))
    }

    fn explain_stack(&self, stack: StackRef, channel: Channel) -> Explanation {
        let mut sampler = JointSampler::default();
        let probe = self.stacks.probe(stack, channel, Pass::Result, &mut sampler, &frame_of!(self));
        let value = |raw| Value::of_raw(channel, raw);
        let layers =
            probe.samples.iter().filter(|sample| Pass::Result.lanes(sample) >> probe.lane & 1 == 1).map(|sample| {
                let header = self.stacks.header_at(stack, sample.level as usize);
                Contribution {
                    layer: self.layers.handle(header.layer),
                    tag: self.tag(header.layer),
                    blend: blend_of(header.flags),
                    weight: sample.weight[probe.lane],
                    value: value(sample.value.lane(probe.lane)),
                }
            });
        let (policy, delta) = match stack {
            StackRef::Target(target) => {
                let standing = self.stacks.targets.standing(target, channel);
                (standing.policy, standing.delta.map(|change| change.applied(channel, probe.value)))
            }
            StackRef::Joint { .. } => (Policy::Exclusive, None),
        };
        let result = value(delta.map_or(probe.value, |(_, result)| result));
        Explanation {
            base: value(probe.base),
            layers: layers.collect(),
            delta: delta.map(|(delta, _)| value(delta)),
            policy,
            result,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "base      {:?}", self.base)?;
        for Contribution { layer, tag, blend, weight, value } in &self.layers {
            writeln!(
                f,
                "{:<9} {value:?} at weight {weight}, from {layer:?} with tag {tag}",
                alloc::format!("{blend:?}")
            )?;
        }
        self.delta.map_or(Ok(()), |delta| writeln!(f, "delta     {delta:?}"))?;
        write!(f, "result    {:?} under {:?}", self.result, self.policy)
    }
}
