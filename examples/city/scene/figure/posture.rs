//! Describes a pose by where the feet are, and works out the rotations of the joints from that.
//!
//! Angles are radians. A positive pitch tips the top of a part forward, so it swings a hanging limb backward.

use anim_core::glam::{EulerRot, Mat3, Quat, Vec3};
use anim_core::{Clip, ClipBuilder, Curve, Error, Rig};

use super::skeleton::{BALL, HEAD, HEEL, HIP_HEIGHT, HIPS, JOINT_COUNT, NECK, ROOT, SHIN, SIDES, SPINE, Side, THIGH};

/// The steps between the keys of a clip.
const STEPS: u8 = 100;

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub pitch: f32,
    /// Away from the body.
    pub raise: f32,
    /// How far the elbow is bent.
    pub elbow: f32,
    pub wrist: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Foot {
    /// How far the footprint is ahead of the root.
    pub ahead: f32,
    /// The height of the lowest part of the sole.
    pub lift: f32,
    /// Above 0 the foot rolls onto its ball, and below 0 onto its heel.
    pub pitch: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Posture {
    pub hips: Vec3,
    pub hips_turn: Quat,
    pub spine_turn: Quat,
    /// In model space, so that the head stays steady whatever the body does.
    pub gaze: Quat,
    /// Left and right.
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

pub fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

/// Eases from each `(time, value)` to the next, and holds the first and the last.
pub fn eased(time: f32, keys: &[(f32, f32)]) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| {
        let share = ((time - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0);
        value + (pair[1].1 - pair[0].1) * share * share * (3.0 - 2.0 * share)
    })
}

impl Arm {
    pub const HANGING: Self = Self { pitch: 0.04, raise: 0.09, elbow: 0.25, wrist: 0.0 };
}

impl Foot {
    pub const FLAT: Self = Self { ahead: 0.0, lift: 0.0, pitch: 0.0 };

    /// The place of the ankle in model space. The end of the sole that the foot rolls on stays in the footprint.
    fn ankle(self, side: Side) -> Vec3 {
        let flat = Vec3::new(side.socket().x, self.lift - HEEL.y, self.ahead);
        let pivot = if self.pitch > 0.0 { BALL } else { HEEL };
        flat + pivot - Quat::from_rotation_x(self.pitch) * pivot
    }
}

/// The rotations of a thigh and a shin, in model space, that put the ankle at `reach` from the hip.
fn leg(reach: Vec3) -> [Quat; 2] {
    let (length, up) = (reach.length().min(0.999 * (THIGH + SHIN)), -reach.normalize());
    let forward = Vec3::X.cross(up).normalize();
    let straight = Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward));
    // The law of cosines gives the angle between each bone and the line from the hip to the ankle.
    let angle =
        |bone: f32, other: f32| ((bone * bone + length * length - other * other) / (2.0 * bone * length)).acos();
    [-angle(THIGH, SHIN), angle(SHIN, THIGH)].map(|pitch| straight * Quat::from_rotation_x(pitch))
}

impl Posture {
    pub const STANDING: Self = Self {
        hips: Vec3::new(0.0, HIP_HEIGHT, 0.0),
        hips_turn: Quat::IDENTITY,
        spine_turn: Quat::IDENTITY,
        gaze: Quat::IDENTITY,
        arms: [Arm::HANGING; 2],
        feet: [Foot::FLAT; 2],
    };

    /// The local rotation of each joint.
    fn rotations(&self) -> [Quat; JOINT_COUNT] {
        let mut local = [Quat::IDENTITY; JOINT_COUNT];
        let half_way_to_gaze = Quat::IDENTITY.slerp((self.hips_turn * self.spine_turn).inverse() * self.gaze, 0.5);
        local[HIPS] = self.hips_turn;
        local[SPINE] = self.spine_turn;
        local[NECK] = half_way_to_gaze;
        local[HEAD] = half_way_to_gaze;
        for ((side, arm), foot) in SIDES.into_iter().zip(self.arms).zip(self.feet) {
            local[side.shoulder] = turn(arm.pitch, 0.0, side.sign * arm.raise);
            local[side.elbow] = Quat::from_rotation_x(-arm.elbow);
            local[side.wrist] = Quat::from_rotation_x(arm.wrist);

            let [thigh, shin] = leg(foot.ankle(side) - (self.hips + self.hips_turn * side.socket()));
            local[side.hip] = self.hips_turn.inverse() * thigh;
            local[side.knee] = thigh.inverse() * shin;
            local[side.ankle] = shin.inverse() * Quat::from_rotation_x(foot.pitch);
            // The toes lie flat on the ground, and straighten as the foot leaves it.
            let pressed = eased(foot.lift, &[(0.0, 1.0), (0.15, 0.0)]);
            local[side.toes] = Quat::from_rotation_x(-foot.pitch.max(0.0) * pressed);
        }
        local
    }
}

/// Keys a clip that stays on the spot. `posture` takes the share of the clip that has played, from 0 to 1.
pub fn keyed(rig: &Rig, name: &str, seconds: f32, posture: impl Fn(f32) -> Posture) -> Result<ClipBuilder, Error> {
    let shares = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    let keys: Vec<_> = shares
        .map(|share| (share * seconds, posture(share)))
        .map(|(time, at)| (time, at.hips, at.rotations()))
        .collect();
    let mut clip = Clip::builder_for(rig)
        .name(name)
        // With this curve, a clip counts as standing still when it is blended with one that travels.
        .position(ROOT, Curve::constant(Vec3::ZERO)?)
        .position(HIPS, Curve::linear(keys.iter().map(|&(time, hips, _)| (time, hips)))?);
    for joint in HIPS..JOINT_COUNT {
        clip = clip.rotation(joint, Curve::linear(keys.iter().map(|(time, _, local)| (*time, local[joint])))?);
    }
    Ok(clip)
}
