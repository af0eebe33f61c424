//! Splitting root motion from the pose of a clip.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::data::Clip;
use super::lineage::Lineage;
use super::pack::{CurveKeys, JointCurve};
use super::root_path::RootPath;
use crate::channel::{Channel, Raw, pad};
use crate::curve::{Interpolation, Track, interpolate};
use crate::error::{Error, MisfitKind, Result, finite};
use crate::math::{GlobalTransform, RootMotion, quat};
use crate::support::Flicks;

/// How far a straight line between two keys may stray from the clip, in its units and in radians.
const TOLERANCE: f64 = 2e-5;
/// The most keys that are added between two of the clip's own.
const MOST_ADDED: usize = 255;

/// Says which motion of which joint moves the whole character, for [`Clip::split_root_motion`].
///
/// By default that is the joint's level travel and its turn about the rig's up axis, both in model space.
/// Its height, pitch and roll stay in the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct RootSplit {
    joint: usize,
    travel: bool,
    height: bool,
    turn: bool,
    keeps_facing: bool,
}

impl RootSplit {
    /// Takes the motion of this joint: the root, or the hips of a rig that has none. A prop is joint 0.
    pub fn joint(joint: usize) -> Self {
        Self { joint, travel: true, height: false, turn: true, keeps_facing: false }
    }

    /// Leaves the level travel in the pose.
    pub fn without_travel(self) -> Self {
        Self { travel: false, ..self }
    }

    /// Leaves the turn in the pose.
    pub fn without_turn(self) -> Self {
        Self { turn: false, ..self }
    }

    /// Takes the rise and fall from the first frame too, as a climb needs.
    pub fn with_height(self) -> Self {
        Self { height: true, ..self }
    }

    /// Leaves the facing of the first frame in the pose, and takes only the turn from there. Use it for hips
    /// that lean into a strafe. Otherwise the character is taken to face where the joint does.
    pub fn keep_facing(self) -> Self {
        Self { keeps_facing: true, ..self }
    }
}

impl Clip {
    /// A copy that plays on the spot, and keeps the way that it went as root motion.
    ///
    /// The joint then stays over the origin. While the copy plays, its subject has a
    /// [`root_step`](crate::Animator::root_step) on each tick.
    pub fn split_root_motion(&self, split: RootSplit) -> Result<Self> {
        if self.0.additive {
            return Err(MisfitKind::Blend.error("an additive clip has no root motion"));
        } else if self.0.root.is_some() {
            return Err(Error::Duplicate { what: "the split of a clip's root motion" });
        }
        let rig = self.rig_or_prop()?;
        let splitter = Splitter::new(Lineage::new(self, &rig, split.joint)?, split, rig.up())?;
        let keys = splitter.keys(self.0.duration)?;
        let times: Vec<_> = keys.iter().map(|key| key.time).collect();

        let mut builder = self.to_builder();
        let path = keys.iter().map(|key| key.frame.since(&keys[0].frame));
        builder.root = Some(RootPath::new(split.joint, splitter.up, times.clone(), path));
        let changed = if split.turn { &Channel::TRANSFORM[..2] } else { &Channel::TRANSFORM[..1] };
        for (part, &channel) in changed.iter().enumerate() {
            let values = keys.iter().map(|key| key.pose[part]).collect();
            let track = Track::from_keys(channel, Interpolation::Linear, times.clone(), values, Vec::new())?;
            builder = builder.without_curve(split.joint, channel);
            let curve = JointCurve { joint: split.joint as u32, channel, keys: CurveKeys::Unpacked(track) };
            builder.curves_mut().push(curve);
        }
        builder.build()
    }

    /// The root motion of one pass over it, if that has been [split](Self::split_root_motion) off.
    pub fn root_motion(&self) -> Option<RootMotion> {
        self.0.root.as_ref().map(|path| path.at(self.0.duration))
    }
}

/// The clip at one time, taken apart.
#[derive(Clone, Copy)]
struct Key {
    time: Flicks,
    /// Where the character stands, in the model space of the original.
    frame: RootMotion,
    /// The position and the rotation that are left to the joint.
    pose: [Raw; 2],
}

struct Splitter<'a> {
    lineage: Lineage<'a>,
    split: RootSplit,
    up: DVec3,
    from_rest: GlobalTransform,
    /// What stays in the pose of the first frame.
    first_height: f64,
    first_facing: f64,
}

const FLAT: Error = MisfitKind::ZeroScale.error("the joint of the root motion, or one above it, has a zero scale");

impl<'a> Splitter<'a> {
    fn new(lineage: Lineage<'a>, split: RootSplit, up: [f32; 3]) -> Result<Self> {
        let (up, first) = (Vec3::from(up).as_dvec3().normalize(), lineage.model(Some(Flicks::ZERO)));
        let from_rest = lineage.model(None).inverse().ok_or(FLAT)?;
        let first_height = up.dot(first.translation().as_dvec3());
        let mut splitter = Self { lineage, split, up, from_rest, first_height, first_facing: 0.0 };
        if split.keeps_facing {
            splitter.first_facing = splitter.facing(&first);
        }
        Ok(splitter)
    }

    /// The twist about the up axis that the joint has made from its rest.
    fn facing(&self, model: &GlobalTransform) -> f64 {
        let [x, y, z, w] = (*model * self.from_rest).rotation().to_array().map(f64::from);
        2.0 * libm::atan2(self.up.dot(DVec3::new(x, y, z)), w)
    }

    /// Of the turns that face the same way, it takes the one that is `near`.
    fn key(&self, time: Flicks, near: f64) -> Result<Key> {
        let ((parent, local), up) = (self.lineage.at(Some(time)), self.up);
        let model = parent.mul_transform(local);
        finite("the joint of the root motion", model.rows().as_flattened())?;
        let (place, mut frame) = (model.translation().as_dvec3(), RootMotion::none(up));
        if self.split.travel {
            frame.travel += place - up * up.dot(place);
        }
        if self.split.height {
            frame.travel += up * (up.dot(place) - self.first_height);
        }
        if self.split.turn {
            let turn = self.facing(&model) - self.first_facing;
            frame.turn = turn + TAU * libm::round((near - turn) / TAU);
        }
        let to_parent = parent.inverse().ok_or(FLAT)?;
        let position = to_parent.mul_vec3(frame.turned(place - frame.travel, -frame.turn).as_vec3());
        let [x, y, z] = DVec3::AXES.map(|axis| parent.mul_direction(axis.as_vec3()).as_dvec3());
        let angle = -(frame.turn % TAU) * x.cross(y).dot(z).signum();
        let back = quat::from_axis_angle(to_parent.mul_direction(up.as_vec3()).into(), angle as f32).ok_or(FLAT)?;
        Ok(Key { time, frame, pose: [pad(position.to_array()), quat::mul(back, local.rotation.to_array())] })
    }

    /// The keys of the clip, and as many more as straight lines need to follow it.
    fn keys(&self, duration: Flicks) -> Result<Vec<Key>> {
        let mut keys = Vec::from([self.key(Flicks::ZERO, 0.0)?]);
        for end in self.lineage.key_times(duration).into_iter().skip(1) {
            let (mut ends, mut added) = (Vec::from([end]), 0);
            while let (Some(&from), Some(&end)) = (keys.last(), ends.last()) {
                let middle = self.key(from.time + Flicks((end - from.time).0 / 2), from.frame.turn)?;
                let to = self.key(end, middle.frame.turn)?;
                if middle.time == from.time || added == MOST_ADDED || lies_between(&middle, &from, &to) {
                    keys.push(to);
                    ends.pop();
                } else {
                    ends.push(middle.time);
                    added += 1;
                }
            }
        }
        Ok(keys)
    }
}

/// Whether a key half way between two others says nothing new.
fn lies_between(key: &Key, from: &Key, to: &Key) -> bool {
    // Far from the origin, the clip itself is no more exact than this.
    let reach = key.frame.travel.length() + key.pose[0].iter().map(|x| f64::from(x.abs())).sum::<f64>();
    let slack = TOLERANCE + 4.0 * f64::from(f32::EPSILON) * reach;
    let apart = |channel, part: usize, sign: f32| {
        let mean = interpolate(channel, from.pose[part], to.pose[part], 0.5);
        (0..4).map(|axis| f64::from((mean[axis] - sign * key.pose[part][axis]).abs())).fold(0.0, f64::max)
    };
    key.frame.travel.distance((from.frame.travel + to.frame.travel) * 0.5) <= slack
        && (key.frame.turn - (from.frame.turn + to.frame.turn) * 0.5).abs() <= TOLERANCE
        && apart(Channel::Position, 0, 1.0) <= slack
        && apart(Channel::Rotation, 1, 1.0).min(apart(Channel::Rotation, 1, -1.0)) <= TOLERANCE
}
