//! Clips that are made from other clips.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::array::from_fn;

use super::data::{Clip, check_channel};
use super::pack::CurveKeys;
use super::root_path::RootPath;
use crate::asset::pose::Pose;
use crate::asset::rig::Rig;
use crate::channel::Algebra;
use crate::error::{MisfitKind, Result};
use crate::math::quat;

impl Clip {
    /// The same curves on the joints of another rig that have the same names.
    ///
    /// Joints that share a name pair up in order. Curves for joints that are unnamed or missing there
    /// are dropped, and it is an error if that leaves none. Values are not adjusted for other
    /// proportions. The two clips share their keys. For a rig with other names, bone axes or
    /// proportions, use a [`Retarget`](crate::Retarget).
    pub fn retarget(&self, rig: &Rig) -> Result<Self> {
        let own = self
            .0
            .rig
            .as_ref()
            .ok_or(MisfitKind::NeedsRig.error("the clip was built without a rig, so it has no names"))?;
        let mut builder = self.to_builder();
        builder.rig = Some(rig.clone());
        if own.0.fingerprint != rig.0.fingerprint {
            let mut by_name: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
            for (index, joint) in rig.joints().iter().enumerate().rev().filter(|(_, joint)| !joint.name().is_empty()) {
                by_name.entry(joint.name()).or_default().push(index as u32);
            }
            let twins: Vec<_> = own.joints().iter().map(|joint| by_name.get_mut(joint.name())?.pop()).collect();
            builder.root = builder.root.and_then(|root| twins[root.joint].map(|twin| root.on_joint(twin as usize)));
            let curves = builder.curves_mut();
            curves.retain_mut(|curve| {
                let Some(twin) = twins[curve.joint as usize] else { return false };
                curve.joint = twin;
                check_channel(rig, twin as usize, curve.channel).is_ok()
            });
            if curves.is_empty() && self.curves().next().is_some() {
                return Err(
                    MisfitKind::OtherRig.error("the rig has no joint with the name of one that the clip animates")
                );
            }
        }
        builder.build()
    }

    /// The same curves for another rig, given the index there of each joint that it has.
    pub(in crate::asset) fn with_joints_moved(&self, rig: &Rig, indices: &[Option<u32>]) -> Result<Self> {
        let mut builder = self.to_builder();
        builder.rig = Some(rig.clone());
        // Root motion outlives its joint, which only decides what masks do to it.
        let on_new_joint = |root: RootPath| {
            indices[root.joint].or(indices.iter().find_map(|&index| index)).map(|to| root.on_joint(to as usize))
        };
        builder.root = builder.root.and_then(on_new_joint);
        builder.curves_mut().retain_mut(|curve| indices[curve.joint as usize].map(|to| curve.joint = to).is_some());
        builder.build()
    }

    /// The clip of the changes from `reference` to this one. It plays as an additive layer.
    ///
    /// The reference is usually [`Rig::rest_pose`] or a [sample](Self::sample) of a clip, and must
    /// have every channel that this clip has: [`Pose::or`] fills a sample up from the rest pose.
    /// An axis on which its scale or colour is 0 is left alone.
    pub fn additive(&self, reference: &Pose) -> Result<Self> {
        let mut builder = self.to_builder();
        builder.additive = true;
        for curve in builder.curves_mut() {
            let (joint, channel, track) = (curve.joint, curve.channel, curve.to_track()?);
            let missing = MisfitKind::MissingChannel.error("the reference pose lacks a channel that the clip animates");
            let from = channel.checked(reference.raw(joint, channel).ok_or(missing)?)?;
            curve.keys = CurveKeys::Unpacked(match channel.algebra() {
                Algebra::Offset => track.transformed(channel, |value| value, from.map(|x| -x))?,
                Algebra::Factor => {
                    let ratio =
                        move |value: [f32; 4]| from_fn(|i| if from[i] == 0.0 { 0.0 } else { value[i] / from[i] });
                    track.transformed(channel, ratio, from.map(|x| f32::from(x == 0.0)))?
                }
                Algebra::Rotation => {
                    track.transformed(channel, move |value| quat::mul(quat::conjugate(from), value), [0.0; 4])?
                }
                Algebra::Switch => continue,
            });
        }
        builder.build()
    }
}
