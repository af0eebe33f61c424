//! The joints that a clip moves, and how far a change to each curve can move a point.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use super::affine::{Affine, Linear, length, vector};
use super::local::largest_axis;
use super::probes::{probe_times, sample};
use crate::asset::clip::data::ClipData;
use crate::asset::clip::layout::{CurveSource, Layout};
use crate::asset::joint::Joint;
use crate::asset::rig::Rig;
use crate::channel::{Channel, Raw, pad};
use crate::math::quat;
use crate::support::Flicks;

/// A rest scale this small hides a joint until something shows it, so it is measured at a scale of 1.
const HIDING_SCALE: f32 = 1e-4;
/// A matrix that differs from its decomposition by more than this share has shear.
const SHEAR: f64 = 1e-5;

/// A position, a rotation and a scale.
pub(super) type Local = [Raw; 3];

pub(super) struct Bone {
    pub(super) joint: usize,
    pub(super) parent: Option<usize>,
    /// How many joints its matrix is the product of.
    pub(super) depth: u32,
    rest: Local,
    /// The matrix that takes the place of `rest`, if it has shear.
    sheared: Option<Affine>,
    /// Takes a unit vector to a measured point in the joint's own space.
    pub(super) points: Linear,
}

pub(super) struct Skeleton {
    /// The joints that have a curve, with those above and below them. Parents come first.
    pub(super) bones: Vec<Bone>,
    /// The bone of each joint of the rig.
    pub(super) bone_of: Vec<Option<usize>>,
    pub(super) additive: bool,
}

impl Bone {
    /// A joint with shear loses it as soon as it leaves its rest values by one bit.
    pub(super) fn must_stay_exact(&self) -> bool {
        self.sheared.is_some()
    }

    pub(super) fn matrix(&self, local: &Local) -> Affine {
        match self.sheared {
            Some(matrix) if *local == self.rest => matrix,
            _ => Affine::from_parts(local),
        }
    }

    /// The most that it lengthens what hangs under it.
    pub(super) fn stretch(&self, local: &Local) -> f64 {
        largest_axis(vector(local[2])).max(self.sheared.map_or(0.0, |matrix| matrix.linear.stretch()))
    }
}

impl Skeleton {
    /// `radius` is the distance of the measured points in model space, at rest.
    pub(super) fn new(rig: &Rig, clip: &ClipData, radius: f64) -> Self {
        let (order, count) = (&rig.0.order, rig.joint_count());
        // The last entry stands for the parent of the roots.
        let mut moved = vec![false; count + 1];
        for (joint, _) in clip.layout.curves().filter(|(_, channel)| Channel::TRANSFORM.contains(channel)) {
            moved[joint] = true;
        }
        order.iter().for_each(|link| moved[link.joint as usize] |= moved[link.parent as usize]);
        let mut needed = moved;
        order.iter().rev().for_each(|link| needed[link.parent as usize] |= needed[link.joint as usize]);

        let (mut bones, mut bone_of, mut at_rest) = (Vec::<Bone>::new(), vec![None; count + 1], Vec::<Linear>::new());
        for link in order.iter().filter(|link| needed[link.joint as usize]) {
            let (joint, parent) = (link.joint as usize, bone_of[link.parent as usize]);
            let (rest, sheared) = rest_of(&rig.joints()[joint]);
            let local = sheared.unwrap_or_else(|| Affine::from_parts(&rest)).linear;
            let model = parent.map_or(local, |parent: usize| at_rest[parent].times(&local));
            let points = model.inverse().unwrap_or(Linear::uniform(1.0)).times(&Linear::uniform(radius));
            let depth = parent.map_or(1, |parent| bones[parent].depth + 1);
            bone_of[joint] = Some(bones.len());
            bones.push(Bone { joint, parent, depth, rest, sheared, points });
            at_rest.push(model);
        }
        Self { bones, bone_of, additive: clip.additive }
    }

    /// Plays a layout of the clip over the rest pose.
    pub(super) fn player<'a>(&'a self, layout: &'a Layout) -> Player<'a> {
        let sources =
            self.bones.iter().map(|bone| Channel::TRANSFORM.map(|channel| layout.source(bone.joint, channel)));
        Player { skeleton: self, layout, sources: sources.collect() }
    }

    /// For each channel of each bone, how far a [local distance](super::local::distance) of 1 can move any point.
    pub(super) fn levers(&self, layout: &Layout) -> Vec<[f64; 3]> {
        let bones = &self.bones;
        let mut offsets: Vec<_> = bones.iter().map(|bone| length(vector(bone.rest[0]))).collect();
        let mut stretches: Vec<_> = bones.iter().map(|bone| bone.stretch(&bone.rest)).collect();
        let (player, mut locals) = (self.player(layout), Vec::new());
        for time in probe_times(&[layout]) {
            player.pose(time, &mut locals);
            for (index, local) in locals.iter().enumerate() {
                offsets[index] = offsets[index].max(length(vector(local[0])));
                stretches[index] = stretches[index].max(bones[index].stretch(local));
            }
        }
        let mut reaches: Vec<_> = bones.iter().map(|bone| bone.points.stretch()).collect();
        for (index, bone) in bones.iter().enumerate().rev() {
            if let Some(parent) = bone.parent {
                reaches[parent] = reaches[parent].max(offsets[index] + stretches[index] * reaches[index]);
            }
        }
        let mut levers: Vec<[f64; 3]> = Vec::with_capacity(bones.len());
        for (index, bone) in bones.iter().enumerate() {
            let above = bone.parent.map_or(1.0, |parent| levers[parent][0] * stretches[parent]);
            levers.push([above, above * stretches[index] * reaches[index], above * reaches[index]]);
        }
        levers
    }
}

/// The rest values of a joint, and its matrix if that has shear.
fn rest_of(joint: &Joint) -> (Local, Option<Affine>) {
    let (position, rotation, scale) = joint.rest_transform().to_arrays();
    let parts = Affine::from_parts(&[pad(position), rotation, pad(scale)]).linear;
    let has_shear = |matrix: &Affine| matrix.linear.minus(&parts).stretch() > SHEAR * parts.stretch();
    let sheared = joint.matrix.as_ref().map(Affine::from_matrix).filter(has_shear);
    let shown = scale.map(|axis| if axis.abs() <= HIDING_SCALE && sheared.is_none() { 1.0 } else { axis });
    ([pad(position), rotation, pad(shown)], sheared)
}

pub(super) struct Player<'a> {
    skeleton: &'a Skeleton,
    layout: &'a Layout,
    sources: Vec<[Option<CurveSource>; 3]>,
}

impl Player<'_> {
    /// The local values of each bone.
    pub(super) fn pose(&self, time: Flicks, out: &mut Vec<Local>) {
        out.clear();
        for (bone, sources) in self.skeleton.bones.iter().zip(&self.sources) {
            let mut local = bone.rest;
            for ((value, source), channel) in local.iter_mut().zip(sources).zip(Channel::TRANSFORM) {
                let Some(source) = source else { continue };
                let (rest, sampled) = (*value, sample(self.layout, *source, channel, time));
                *value = match channel {
                    _ if !self.skeleton.additive => sampled,
                    Channel::Position => from_fn(|axis| rest[axis] + sampled[axis]),
                    Channel::Rotation => quat::mul(rest, sampled),
                    _ => from_fn(|axis| rest[axis] * sampled[axis]),
                };
            }
            out.push(local);
        }
    }
}
