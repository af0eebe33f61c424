//! The curves of a clip one by one, and the curves that follow from them along a way through the rig.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::resample::{resample, sample};
use crate::asset::clip::builder::ClipBuilder;
use crate::asset::clip::data::Clip;
use crate::asset::clip::pack::{CurveKeys, JointCurve};
use crate::asset::rig::Rig;
use crate::asset::stance::{Local, Stance};
use crate::channel::{Channel, Raw, pad};
use crate::curve::{Interpolation, Track};
use crate::error::Result;
use crate::math::Rotation;
use crate::support::Flicks;

/// The way through the tree from one joint, or from model space, to another.
#[derive(Clone, Debug)]
pub(super) struct Path {
    /// From the first joint up to the common ancestor, which is left out.
    up: Vec<usize>,
    /// From below that ancestor down to the last joint.
    down: Vec<usize>,
}

impl Path {
    pub(super) fn new(stance: &Stance, mut from: Option<usize>, to: usize) -> Self {
        let (mut path, mut to) = (Self { up: Vec::new(), down: Vec::new() }, Some(to));
        while from != to {
            let depth = |joint: Option<usize>| joint.map(|joint| stance.depths[joint]);
            let (joint, list) =
                if depth(from) > depth(to) { (&mut from, &mut path.up) } else { (&mut to, &mut path.down) };
            list.extend(*joint);
            *joint = joint.and_then(|joint| stance.parent(joint));
        }
        path.down.reverse();
        path
    }

    pub(super) fn joints(&self) -> impl Iterator<Item = usize> {
        self.up.iter().chain(&self.down).copied()
    }

    /// A point of the last joint, in the space of the first.
    pub(super) fn point(&self, point: DVec3, local: impl Fn(usize) -> Local) -> DVec3 {
        let point = self.down.iter().rev().fold(point, |point, &joint| local(joint).affine().transform_point3(point));
        self.up.iter().rev().map(|&joint| local(joint)).fold(point, |point, local| {
            let scaled = local.rotation.inverse() * (point - local.position);
            DVec3::select(local.scale.cmpeq(DVec3::ZERO), DVec3::ZERO, scaled / local.scale)
        })
    }

    /// The rotation of the last joint in the space of the first, given the rotation of each joint on the way.
    pub(super) fn rotation(&self, stance: &Stance, rotation: impl Fn(usize) -> Rotation) -> Rotation {
        let own = |&joint: &usize| rotation(joint) * stance.locals[joint].flip();
        let factors = self.up.iter().map(|joint| own(joint).inverse()).chain(self.down.iter().map(own));
        factors.fold(Rotation::IDENTITY, |product, factor| product * factor)
    }
}

#[derive(Default)]
pub(super) struct Tracks(pub(super) BTreeMap<(usize, Channel), Track>);

impl Tracks {
    pub(super) fn of(clip: &Clip) -> Result<Self> {
        let curves = clip.0.layout.to_curves();
        let tracks = curves.iter().map(|curve| Ok(((curve.joint as usize, curve.channel), curve.to_track()?)));
        tracks.collect::<Result<_>>().map(Self)
    }

    /// A copy of a clip for a rig, with these in place of its curves.
    pub(super) fn replace_in(self, clip: &Clip, rig: &Rig) -> ClipBuilder {
        let mut builder = clip.to_builder();
        builder.rig = Some(rig.clone());
        let curves = self.0.into_iter().map(|((joint, channel), track)| JointCurve {
            joint: joint as u32,
            channel,
            keys: CurveKeys::Unpacked(track),
        });
        *builder.curves_mut() = curves.collect();
        builder
    }

    /// The positions and rotations that the tracks of an additive clip give on top of a stance.
    pub(super) fn added_to(&self, stance: &Stance) -> Result<Self> {
        let mut sums = Self::default();
        for (&(joint, channel), track) in &self.0 {
            let Local { position, rotation, .. } = stance.locals[joint];
            let sum = match channel {
                Channel::Position => moved(track, DAffine3::from_translation(position))?,
                Channel::Rotation => turned(track, rotation)?,
                _ => continue,
            };
            sums.0.insert((joint, channel), sum);
        }
        Ok(sums)
    }

    pub(super) fn has(&self, joint: usize, channel: Channel) -> bool {
        self.0.contains_key(&(joint, channel))
    }

    /// The curve of `before * rotation * after`, for the rotation along a path. Joints without a track are as in `base`.
    pub(super) fn rotation(&self, base: &Stance, path: &Path, [before, after]: [Rotation; 2]) -> Result<Track> {
        let at = |time| {
            let along = path.rotation(base, |joint| self.local(base, joint, time).rotation);
            (before * along * after).to_array()
        };
        match &self.moving(path.joints().map(|joint| (joint, Channel::Rotation)))[..] {
            [] => constant(Channel::Rotation, at(Flicks::ZERO)),
            // The product is linear in one factor, so the keys carry over as they are.
            &[((mover, _), track)] => {
                let columns = [0, 1, 2, 3].map(|part| {
                    let unit = Rotation::from_array(core::array::from_fn(|other| f32::from(other == part)));
                    let still = |joint| self.local(base, joint, Flicks::ZERO).rotation;
                    (before * path.rotation(base, |joint| if joint == mover { unit } else { still(joint) }) * after)
                        .to_array()
                });
                let product = move |value: Raw| {
                    let term = |axis: usize, part: usize| f64::from(columns[part][axis]) * f64::from(value[part]);
                    core::array::from_fn(|axis| (0..4).map(|part| term(axis, part)).sum::<f64>() as f32)
                };
                track.transformed(Channel::Rotation, product, [0.0; 4])
            }
            several => resample(Channel::Rotation, &several.iter().map(|input| input.1).collect::<Vec<_>>(), at),
        }
    }

    /// The curve of a point of the last joint of a path, in the space of its first joint and then through `map`.
    pub(super) fn position(&self, base: &Stance, path: &Path, point: DVec3, map: DAffine3) -> Result<Track> {
        let place = |local: &dyn Fn(usize) -> Local| map.transform_point3(path.point(point, local));
        let at = |time| pad(place(&|joint| self.local(base, joint, time)).as_vec3().into());
        match &self.moving(position_inputs(path, point))[..] {
            [] => constant(Channel::Position, at(Flicks::ZERO)),
            // The point is an affine function of one position, so the keys carry over as they are.
            &[((mover, Channel::Position), track)] => {
                let [origin, x, y, z] = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|position| {
                    place(&|joint| {
                        let still = self.local(base, joint, Flicks::ZERO);
                        if joint == mover { Local { position, ..still } } else { still }
                    })
                });
                moved(track, DAffine3::from_cols(x - origin, y - origin, z - origin, origin))
            }
            several => resample(Channel::Position, &several.iter().map(|input| input.1).collect::<Vec<_>>(), at),
        }
    }

    fn moving(&self, inputs: impl Iterator<Item = (usize, Channel)>) -> Vec<((usize, Channel), &Track)> {
        let tracks = inputs.filter_map(|input| Some((input, self.0.get(&input)?)));
        tracks.filter(|(_, track)| !matches!(track, Track::Keys(keys) if keys.is_constant())).collect()
    }

    /// A joint at a time, with what has no track as in `base`.
    pub(super) fn local(&self, base: &Stance, joint: usize, time: Flicks) -> Local {
        let mut local = base.locals[joint];
        for (&(_, channel), track) in self.0.range((joint, Channel::Position)..=(joint, Channel::Scale)) {
            local.set(channel, sample(track, channel, time));
        }
        local
    }
}

/// The channels that move a point of the last joint of a path. A joint's own rotation and scale do not move its origin.
pub(super) fn position_inputs(path: &Path, point: DVec3) -> impl Iterator<Item = (usize, Channel)> {
    let pivot = path.down.last().copied().filter(|_| point == DVec3::ZERO);
    let all = path.joints().flat_map(|joint| Channel::TRANSFORM.map(|channel| (joint, channel)));
    all.filter(move |&(joint, channel)| channel == Channel::Position || Some(joint) != pivot)
}

/// A track of positions, through an affine map.
pub(super) fn moved(track: &Track, map: DAffine3) -> Result<Track> {
    let linear: DMat3 = map.matrix3;
    let product = move |value: Raw| pad((linear * Vec3::from_slice(&value).as_dvec3()).as_vec3().into());
    track.transformed(Channel::Position, product, pad(map.translation.as_vec3().into()))
}

/// A track of rotations, with a factor on the left.
pub(super) fn turned(track: &Track, factor: Rotation) -> Result<Track> {
    track.transformed(Channel::Rotation, move |value| (factor * Rotation::from_array(value)).to_array(), [0.0; 4])
}

pub(super) fn constant(channel: Channel, value: Raw) -> Result<Track> {
    Track::from_keys(channel, Interpolation::Step, vec![Flicks::ZERO], vec![value], Vec::new())
}
