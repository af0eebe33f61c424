//! A humanoid skeleton and looping clips for it.

use std::f32::consts::TAU;

use anim_core::Transform;
use anim_core::glam::{Quat, Vec3};

use crate::Rng;

/// One joint of a skeleton. Parents come before their children.
#[derive(Clone, Debug)]
pub struct JointData {
    /// Unique within the skeleton.
    pub name: &'static str,
    /// The index of the parent.
    pub parent: Option<usize>,
    /// The local transform when nothing plays.
    pub rest: Transform,
}

/// Twenty-four joints, eight deep from the hips to a hand.
pub(super) fn humanoid() -> Vec<JointData> {
    let joints = [
        ("hips", None, [0.0, 1.0, 0.0]),
        ("waist", Some(0), [0.0, 0.1, 0.0]),
        ("spine", Some(1), [0.0, 0.15, 0.0]),
        ("chest", Some(2), [0.0, 0.15, 0.0]),
        ("neck", Some(3), [0.0, 0.15, 0.0]),
        ("head", Some(4), [0.0, 0.1, 0.0]),
        ("jaw", Some(5), [0.0, 0.0, 0.05]),
        ("eyes", Some(5), [0.0, 0.08, 0.08]),
        ("left shoulder", Some(3), [0.08, 0.1, 0.0]),
        ("left arm", Some(8), [0.12, 0.0, 0.0]),
        ("left forearm", Some(9), [0.28, 0.0, 0.0]),
        ("left hand", Some(10), [0.25, 0.0, 0.0]),
        ("right shoulder", Some(3), [-0.08, 0.1, 0.0]),
        ("right arm", Some(12), [-0.12, 0.0, 0.0]),
        ("right forearm", Some(13), [-0.28, 0.0, 0.0]),
        ("right hand", Some(14), [-0.25, 0.0, 0.0]),
        ("left thigh", Some(0), [0.1, -0.05, 0.0]),
        ("left shin", Some(16), [0.0, -0.45, 0.0]),
        ("left foot", Some(17), [0.0, -0.42, 0.0]),
        ("left toes", Some(18), [0.0, -0.06, 0.14]),
        ("right thigh", Some(0), [-0.1, -0.05, 0.0]),
        ("right shin", Some(20), [0.0, -0.45, 0.0]),
        ("right foot", Some(21), [0.0, -0.42, 0.0]),
        ("right toes", Some(22), [0.0, -0.06, 0.14]),
    ];
    let at = |position: [f32; 3]| Transform { position: position.into(), ..Transform::default() };
    joints.into_iter().map(|(name, parent, position)| JointData { name, parent, rest: at(position) }).collect()
}

/// Two or more linear keys, from 0 to the clip's duration.
#[derive(Clone, Debug)]
pub struct Track<T> {
    /// Rising, in seconds.
    pub times: Vec<f32>,
    /// One for each time.
    pub values: Vec<T>,
}

impl<T: Copy> Track<T> {
    /// Each time with its value.
    pub fn keys(&self) -> impl Iterator<Item = (f32, T)> {
        self.times.iter().copied().zip(self.values.iter().copied())
    }

    pub(super) fn map<U>(&self, change: impl Fn(T) -> U) -> Track<U> {
        Track { times: self.times.clone(), values: self.values.iter().copied().map(change).collect() }
    }
}

/// The three tracks of one joint.
#[derive(Clone, Debug)]
pub struct JointTracks {
    /// Local positions.
    pub position: Track<Vec3>,
    /// Local rotations.
    pub rotation: Track<Quat>,
    /// Local scales.
    pub scale: Track<Vec3>,
}

/// A clip that moves every channel of every joint and ends on the pose that it starts with.
#[derive(Clone, Debug)]
pub struct ClipData {
    /// In seconds.
    pub duration: f32,
    /// Whether it is meant to be added, as its difference from the rest pose, on top of other clips.
    pub additive: bool,
    /// In the order of the skeleton.
    pub joints: Vec<JointTracks>,
}

/// Where the keys of a track lie.
#[derive(Clone, Copy, Debug)]
pub(super) enum Keys {
    /// This many, evenly spaced.
    Even(usize),
    /// Each track has 5 to 30 at times of its own, as after key reduction.
    Reduced,
}

impl ClipData {
    pub(super) fn new(rng: &mut Rng, joints: &[JointData], duration: f32, keys: Keys) -> Self {
        let tracks = |joint: &JointData| {
            let mut sway = |amplitude| sway(rng, duration, keys, amplitude);
            JointTracks {
                position: sway(0.05).map(|offset| joint.rest.position + offset),
                rotation: sway(0.4).map(tilt),
                scale: sway(0.05).map(|growth| joint.rest.scale + growth),
            }
        };
        Self { duration, additive: false, joints: joints.iter().map(tracks).collect() }
    }

    /// The keys to blend with: the clip's own, or for an additive clip their differences from the rest pose.
    pub fn blend_keys(&self, joints: &[JointData]) -> Self {
        if !self.additive {
            return self.clone();
        }
        let difference = |(tracks, JointData { rest, .. }): (&JointTracks, &JointData)| JointTracks {
            position: tracks.position.map(|position| position - rest.position),
            rotation: tracks.rotation.map(|rotation| rest.rotation.inverse() * rotation),
            scale: tracks.scale.map(|scale| scale / rest.scale),
        };
        Self { joints: self.joints.iter().zip(joints).map(difference).collect(), ..*self }
    }
}

/// A wave on each axis, with about one cycle a second and a whole number of them in the clip.
pub(super) fn sway(rng: &mut Rng, duration: f32, keys: Keys, amplitude: f32) -> Track<Vec3> {
    let fractions: Vec<f32> = match keys {
        Keys::Even(count) => (0..count).map(|key| key as f32 / (count - 1) as f32).collect(),
        Keys::Reduced => {
            let mut sums = vec![0.0];
            for gap in 0..4 + rng.below(26) {
                sums.push(sums[gap] + rng.range(0.25, 1.0));
            }
            sums.iter().map(|sum| sum / sums[sums.len() - 1]).collect()
        }
    };
    let cycles = duration.round().max(1.0);
    let amplitudes = Vec3::from(rng.array(0.25 * amplitude, amplitude));
    let phases: [f32; 3] = rng.array(0.0, 1.0);
    let wave = |fraction: &f32| phases.map(|phase| libm::sinf(TAU * ((fraction * cycles).fract() + phase)));
    Track {
        times: fractions.iter().map(|fraction| fraction * duration).collect(),
        values: fractions.iter().map(|fraction| amplitudes * Vec3::from(wave(fraction))).collect(),
    }
}

/// The rotation about `v` by twice the arctangent of its length, in arithmetic that is the same everywhere.
pub(super) fn tilt(v: Vec3) -> Quat {
    let w = 1.0 / (1.0 + v.x * v.x + v.y * v.y + v.z * v.z).sqrt();
    Quat::from_xyzw(v.x * w, v.y * w, v.z * w, w)
}
