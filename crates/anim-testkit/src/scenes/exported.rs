//! A skeleton with fingers, and clips for it that look like the output of a modelling tool.
//!
//! In such clips most tracks are constant, and each clip has its own set of channels.

use anim_core::Transform;
use anim_core::glam::{Quat, Vec3};

use super::clips::{JointData, Keys, Track, humanoid, sway, tilt};
use crate::Rng;

/// The tracks of one joint. A constant one has two equal keys, and a moving one has a key on each frame of the clip.
#[derive(Clone, Debug)]
pub struct ExportedTracks {
    /// Local positions.
    pub position: Option<Track<Vec3>>,
    /// Local rotations.
    pub rotation: Option<Track<Quat>>,
    /// Local scales.
    pub scale: Option<Track<Vec3>>,
}

/// A clip of 30 frames a second that ends on the pose that it starts with.
#[derive(Clone, Debug)]
pub struct ExportedClip {
    /// In seconds.
    pub duration: f32,
    /// In the order of the skeleton.
    pub joints: Vec<ExportedTracks>,
}

/// The region of the body that a joint is in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Hips,
    Spine,
    Face,
    Arm,
    Leg,
    Finger,
}

/// What a clip holds for one channel of one joint.
#[derive(Clone, Copy)]
enum Content {
    Missing,
    /// Constant, at the rest value.
    Rest,
    /// Constant, at another value.
    Posed,
    Moving,
}

use Content::{Missing, Moving, Posed, Rest};

macro_rules! finger_names {
    ($($finger:literal)*) => {
        [
            [$([concat!("left ", $finger, " 1"), concat!("left ", $finger, " 2"), concat!("left ", $finger, " 3")]),*],
            [$([concat!("right ", $finger, " 1"), concat!("right ", $finger, " 2"), concat!("right ", $finger, " 3")]),*],
        ]
    };
}

/// By hand, finger and knuckle.
const FINGER_NAMES: [[[&str; 3]; 5]; 2] = finger_names!("thumb" "index" "middle" "ring" "little");

/// The humanoid with three joints in each finger, which makes 54, and with rest rotations.
pub(super) fn skeleton(rng: &mut Rng) -> Vec<JointData> {
    let mut joints = humanoid();
    for ((hand, outward), fingers) in [("left hand", 1.0), ("right hand", -1.0)].into_iter().zip(FINGER_NAMES) {
        let hand = joints.iter().position(|joint| joint.name == hand);
        for (finger, names) in fingers.into_iter().enumerate() {
            let (mut parent, mut position) = (hand, [0.08 * outward, 0.0, 0.04 - 0.02 * finger as f32]);
            for name in names {
                joints.push(JointData { name, parent, rest: Transform::from_position(position) });
                (parent, position) = (Some(joints.len() - 1), [0.03 * outward, 0.0, 0.0]);
            }
        }
    }
    for joint in &mut joints {
        joint.rest.rotation = tilt(rng.array(-0.1, 0.1).into());
    }
    joints
}

impl Part {
    fn of(joint: &JointData) -> Self {
        match joint.name.rsplit(' ').next().unwrap_or_default() {
            "hips" => Self::Hips,
            "waist" | "spine" | "chest" | "neck" | "head" => Self::Spine,
            "jaw" | "eyes" => Self::Face,
            "shoulder" | "arm" | "forearm" | "hand" => Self::Arm,
            "thigh" | "shin" | "foot" | "toes" => Self::Leg,
            _ => Self::Finger,
        }
    }
}

impl ExportedClip {
    /// Every channel of every joint has a track, whether or not it moves.
    pub(super) fn walk(rng: &mut Rng, joints: &[JointData]) -> Self {
        Self::new(rng, joints, 33, |part| match part {
            Part::Hips => [Moving, Moving, Rest],
            Part::Spine | Part::Arm | Part::Leg => [Rest, Moving, Rest],
            Part::Face => [Rest, Rest, Rest],
            Part::Finger => [Rest, Posed, Rest],
        })
    }

    /// It leaves out the face and most scales, and stretches the legs.
    pub(super) fn run(rng: &mut Rng, joints: &[JointData]) -> Self {
        Self::new(rng, joints, 25, |part| match part {
            Part::Hips => [Moving, Moving, Moving],
            Part::Leg => [Moving, Moving, Missing],
            Part::Spine | Part::Arm => [Rest, Moving, Missing],
            Part::Face => [Missing; 3],
            Part::Finger => [Missing, Posed, Missing],
        })
    }

    /// It moves the whole body, so it needs a mask to leave the legs to a gait.
    pub(super) fn attack(rng: &mut Rng, joints: &[JointData]) -> Self {
        Self::new(rng, joints, 31, |part| match part {
            Part::Hips => [Moving, Moving, Rest],
            Part::Spine | Part::Arm | Part::Leg => [Rest, Moving, Rest],
            Part::Face => [Missing, Posed, Missing],
            Part::Finger => [Missing, Moving, Missing],
        })
    }

    /// It shakes the trunk and the arms.
    pub(super) fn flinch(rng: &mut Rng, joints: &[JointData]) -> Self {
        Self::new(rng, joints, 21, |part| match part {
            Part::Hips => [Moving, Moving, Rest],
            Part::Spine | Part::Arm | Part::Face => [Rest, Moving, Rest],
            Part::Leg => [Missing; 3],
            Part::Finger => [Rest, Posed, Rest],
        })
    }

    /// `contents` gives the position, the rotation and the scale of each part.
    fn new(rng: &mut Rng, joints: &[JointData], frames: usize, contents: impl Fn(Part) -> [Content; 3]) -> Self {
        let duration = (frames - 1) as f32 / 30.0;
        let mut offsets = |content, amplitude: f32| {
            let constant = |offset| Track { times: vec![0.0, duration], values: vec![offset; 2] };
            match content {
                Missing => None,
                Rest => Some(constant(Vec3::ZERO)),
                Posed => Some(constant(rng.array(-amplitude, amplitude).into())),
                Moving => Some(sway(rng, duration, Keys::Even(frames), amplitude)),
            }
        };
        let tracks = |joint: &JointData| {
            let ([position, rotation, scale], rest) = (contents(Part::of(joint)), joint.rest);
            ExportedTracks {
                position: offsets(position, 0.05).map(|track| track.map(|offset| rest.position + offset)),
                rotation: offsets(rotation, 0.25).map(|track| track.map(|offset| rest.rotation * tilt(offset))),
                scale: offsets(scale, 0.05).map(|track| track.map(|offset| rest.scale + offset)),
            }
        };
        Self { duration, joints: joints.iter().map(tracks).collect() }
    }
}
