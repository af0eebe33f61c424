//! Why a channel has its value.

use alloc::vec::Vec;
use core::fmt;

use super::sites::Site;
use super::{Animator, frame_of};
use crate::advance::Subject;
use crate::apply::Policy;
use crate::blend::Pass;
use crate::channel::{Channel, Value};
use crate::error::{Error, Result, index_below};
use crate::motion::Blend;
use crate::sample::JointSampler;
use crate::support::{Handle, LayerId, TargetId};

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

impl Animator {
    /// Says why a channel of a target or of one joint of an instance has its value. A target is joint 0.
    ///
    /// ```
    /// use anim_core::{Animator, Channel, Ownership, Playable, Transform, Tween, Value};
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.register(&Transform::from_scale([2.0; 3]), Ownership::SHARED)?;
    /// anim.play(id, Tween::by(Value::uniform_scale(3.0), 1.0).weight(0.5))?;
    /// anim.advance(0.5)?;
    ///
    /// let why = anim.explain(id, 0, Channel::Scale)?;
    /// assert_eq!((why.layers[0].weight, why.result), (0.5, Value::uniform_scale(3.0)));
    /// println!("{why}");
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn explain(&self, subject: impl Into<Subject>, joint: usize, channel: Channel) -> Result<Explanation> {
        Ok(self.explain_site(self.site(subject.into(), joint, channel)?, channel))
    }

    fn site(&self, subject: Subject, joint: usize, channel: Channel) -> Result<Site> {
        let owner = self.stores.owner(subject)?;
        index_below(
            "joint",
            joint,
            if owner.is_instance() { self.stores.instances.rig(owner.slot()).joint_count() } else { 1 },
        )?;
        let Some(seat) = self.stores.seat(owner) else {
            let row = self.stores.rows_of(owner).find(|row| row.joint == joint);
            return row.map(|row| Site::Target(row.target)).ok_or(Error::StaleHandle { what: TargetId::WHAT });
        };
        if let Channel::Float(index) = channel {
            index_below("float", index.into(), self.stores.instances.seated(seat).floats(joint).len())?;
        }
        Ok(Site::Joint { seat, joint })
    }

    fn explain_site(&self, site: Site, channel: Channel) -> Explanation {
        let mut sampler = JointSampler::default();
        let probe = self.stores.probe(site, channel, Pass::Result, &mut sampler, &frame_of!(self));
        let value = |raw| Value::of_raw(channel, raw);
        let layers =
            probe.samples.iter().filter(|sample| Pass::Result.lanes(sample) >> probe.lane & 1 == 1).map(|sample| {
                let header = match site {
                    Site::Target(target) => {
                        self.stores.targets.stacks(target).0.0[sample.level as usize].header(probe.lane)
                    }
                    Site::Joint { seat, .. } => {
                        self.stores.instances.seated(seat).stack.0[sample.level as usize].header
                    }
                };
                Contribution {
                    layer: self.layers.handle(header.layer),
                    tag: self.tag(header.layer),
                    blend: Blend::of_flags(header.flags),
                    weight: sample.weight[probe.lane],
                    value: value(sample.value.lane(probe.lane)),
                }
            });
        let (policy, delta) = match site {
            Site::Target(target) => {
                let standing = self.stores.targets.standing(target, channel);
                (standing.policy, standing.delta.map(|change| change.applied(channel, probe.value)))
            }
            Site::Joint { .. } => (Policy::Exclusive, None),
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
