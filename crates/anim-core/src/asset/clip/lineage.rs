//! Following one joint of a clip in model space, for builders.

use alloc::vec::Vec;

use super::data::Clip;
use super::layout::{CurveSource, Layout};
use super::packet::PacketKeys;
use crate::asset::joint::Joint;
use crate::asset::rig::Rig;
use crate::channel::Channel;
use crate::error::{MisfitKind, Result, index_below};
use crate::math::{GlobalTransform, Transform};
use crate::support::{Flicks, SECOND};

/// How often a closure or a cubic curve is looked at, at the least.
const CURVE_STEP: Flicks = Flicks(SECOND.0 / 30);
/// The most times that are added for that.
const MOST_STEPS: i64 = 1 << 16;

/// A joint and its ancestors, as a clip moves them.
pub(super) struct Lineage<'a> {
    layout: &'a Layout,
    rig: &'a Rig,
    /// From the root down.
    ancestors: Vec<usize>,
    joint: usize,
}

impl Clip {
    /// The rig that it was built for. A clip without one is taken for that of a prop.
    pub(super) fn rig_or_prop(&self) -> Result<Rig> {
        match &self.0.rig {
            Some(rig) => Ok(rig.clone()),
            None if self.0.layout.joint_count <= 1 => Rig::builder().joint(Joint::new("")).build(),
            None => {
                Err(MisfitKind::NeedsRig.error("the clip moves joints and has no rig: build it with `builder_for`"))
            }
        }
    }
}

impl<'a> Lineage<'a> {
    pub(super) fn new(clip: &'a Clip, rig: &'a Rig, joint: usize) -> Result<Self> {
        index_below("joint", joint, rig.joint_count())?;
        let parent = |&joint: &usize| rig.joints()[joint].parent_index();
        let mut ancestors: Vec<_> = core::iter::successors(parent(&joint), parent).collect();
        ancestors.reverse();
        Ok(Self { layout: &clip.0.layout, rig, ancestors, joint })
    }

    /// The parent in model space and the joint within that, at a time or else at rest.
    pub(super) fn at(&self, time: Option<Flicks>) -> (GlobalTransform, Transform) {
        let matrix = |&joint: &usize| {
            let (own, local) = (&self.rig.joints()[joint], self.local(joint, time));
            own.matrix.filter(|_| local == own.rest_transform()).unwrap_or_else(|| local.into())
        };
        let parent = self.ancestors.iter().map(matrix).fold(GlobalTransform::IDENTITY, |parent, own| parent * own);
        (parent, self.local(self.joint, time))
    }

    /// The joint in model space, at a time or else at rest.
    pub(super) fn model(&self, time: Option<Flicks>) -> GlobalTransform {
        let (parent, local) = self.at(time);
        parent.mul_transform(local)
    }

    /// The length of all the bones down to the joint, at rest and in model space.
    pub(super) fn length(&self) -> f64 {
        let (mut parent, mut length) = (GlobalTransform::IDENTITY, 0.0);
        for &joint in self.ancestors.iter().chain([&self.joint]) {
            let local = self.local(joint, None);
            length += parent.mul_direction(local.position).as_dvec3().length();
            parent = parent.mul_transform(local);
        }
        length
    }

    /// Both ends of a clip of this duration, and each time between them at which the joint may change its course.
    pub(super) fn key_times(&self, duration: Flicks) -> Vec<Flicks> {
        let (mut times, mut is_curved) = (Vec::from([Flicks::ZERO, duration]), false);
        for &joint in self.ancestors.iter().chain([&self.joint]) {
            for source in Channel::TRANSFORM.map(|channel| self.layout.source(joint, channel)) {
                let own = match source {
                    Some(CurveSource::Line(own, _)) => own,
                    Some(CurveSource::Packed(packet, _)) => {
                        let laid = &self.layout.packets[packet];
                        is_curved |= matches!(laid.packet.keys, PacketKeys::Closures(_) | PacketKeys::Cubic(_));
                        laid.times as usize
                    }
                    Some(CurveSource::Constant(_)) | None => continue,
                };
                times.extend(self.layout.times[own].to_vec());
            }
        }
        if is_curved {
            let step = CURVE_STEP.max(Flicks(duration.0 / MOST_STEPS));
            times.extend((1..=duration.0 / step.0).map(|count| step * count));
        }
        times.retain(|time| (Flicks::ZERO..=duration).contains(time));
        times.sort_unstable();
        times.dedup();
        times
    }

    fn local(&self, joint: usize, time: Option<Flicks>) -> Transform {
        let (position, rotation, scale) = self.rig.joints()[joint].rest_transform().to_arrays();
        let value = |channel| self.layout.sample(joint, channel, time?.seconds());
        let vector = |channel, rest| value(channel).map_or(rest, |[x, y, z, _]| [x, y, z]);
        let rotation = value(Channel::Rotation).unwrap_or(rotation);
        Transform::new(vector(Channel::Position, position), rotation, vector(Channel::Scale, scale))
    }
}
