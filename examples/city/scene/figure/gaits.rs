//! The gaits, from a stroll to a run. Each is made from the path of a foot, so a foot on the ground does not slide.
//!
//! A cycle is two steps, and starts as the left foot comes down. Times are shares of a cycle.

use std::f32::consts::TAU;

use anim_core::glam::Vec3;
use anim_core::{Channel, Clip, Curve, Error, Rig, RootSplit};

use super::posture::{Arm, Foot, Posture, eased, keyed, turn};
use super::skeleton::{LEFT, RIGHT, ROOT};

pub struct Gait {
    name: &'static str,
    /// In metres a second.
    pub speed: f32,
    seconds: f32,
    /// The time for which a foot is on the ground.
    stance: f32,
    /// How far ahead of the root a foot comes down.
    reach: f32,
    /// The pitch of a foot as it comes down, and as it leaves the ground.
    roll: [f32; 2],
    /// The heights that pull on the path of a foot early and late in its swing.
    lift: [f32; 2],
    hip_height: f32,
    /// How far the hips rise and fall, and the time at which they are lowest.
    bob: f32,
    lowest_at: f32,
    /// How far the hips move over the foot that carries them.
    sway: f32,
    lean: f32,
    twist: f32,
    arm_swing: f32,
    elbow: f32,
}

// Rotations blend along arcs, so a blend of very unlike clips takes the feet off their paths. The stroll and the jog
// keep the neighbours in the blend space alike.
pub const STROLL: Gait = Gait {
    name: "Stroll",
    speed: 0.6,
    seconds: 1.2,
    stance: 0.58,
    reach: 0.18,
    roll: [-0.15, 0.4],
    lift: [0.1, 0.08],
    hip_height: 0.922,
    bob: 0.007,
    lowest_at: 0.04,
    sway: 0.028,
    lean: 0.03,
    twist: 0.06,
    arm_swing: 0.24,
    elbow: 0.32,
};

pub const WALK: Gait = Gait {
    name: "Walk",
    speed: 1.4,
    seconds: 1.0,
    stance: 0.56,
    reach: 0.32,
    roll: [-0.3, 0.8],
    lift: [0.12, 0.07],
    hip_height: 0.912,
    bob: 0.02,
    lowest_at: 0.04,
    sway: 0.025,
    lean: 0.05,
    twist: 0.11,
    arm_swing: 0.5,
    elbow: 0.4,
};

pub const JOG: Gait = Gait {
    name: "Jog",
    speed: 2.5,
    seconds: 0.78,
    stance: 0.4,
    reach: 0.31,
    roll: [-0.22, 0.85],
    lift: [0.36, 0.12],
    hip_height: 0.888,
    bob: 0.024,
    lowest_at: 0.12,
    sway: 0.018,
    lean: 0.15,
    twist: 0.13,
    arm_swing: 0.65,
    elbow: 1.15,
};

pub const RUN: Gait = Gait {
    name: "Run",
    speed: 4.0,
    seconds: 0.68,
    stance: 0.3,
    reach: 0.32,
    roll: [-0.15, 0.95],
    lift: [0.68, 0.22],
    hip_height: 0.86,
    bob: 0.038,
    lowest_at: 0.14,
    sway: 0.012,
    lean: 0.28,
    twist: 0.16,
    arm_swing: 0.9,
    elbow: 1.45,
};

/// A cubic Bezier curve.
fn bezier([a, b, c, d]: [f32; 4], share: f32) -> f32 {
    let rest = 1.0 - share;
    rest * rest * (rest * a + 3.0 * share * b) + share * share * (3.0 * rest * c + share * d)
}

impl Gait {
    pub fn clip(&self, rig: &Rig) -> Result<Clip, Error> {
        keyed(rig, self.name, self.seconds, |time| self.posture(time))?
            .without_curve(ROOT, Channel::Position)
            .position(ROOT, Curve::linear([(0.0, Vec3::ZERO), (self.seconds, Vec3::Z * self.stride())])?)
            .sync_marker(LEFT.name, 0.0)
            .sync_marker(RIGHT.name, 0.5 * self.seconds)
            .build()?
            .split_root_motion(RootSplit::joint(ROOT))
    }

    /// The metres that the root travels in a cycle.
    fn stride(&self) -> f32 {
        self.speed * self.seconds
    }

    fn posture(&self, time: f32) -> Posture {
        let wave = |peak: f32| (TAU * (time - peak)).cos();
        let (left_ahead, left_carries) = (wave(0.0), wave(0.5 * self.stance));
        let sunk = (2.0 * TAU * (time - self.lowest_at)).cos();
        // Each arm swings against the leg of its side, and the forearm trails a little.
        let arm = |back_at: f32| Arm {
            pitch: self.arm_swing * wave(back_at) + 0.15 * self.elbow,
            raise: 0.09 + 0.05 * self.elbow,
            elbow: self.elbow - 0.22 * wave(back_at + 0.06),
            wrist: 0.35 * self.elbow - 0.2 * wave(back_at + 0.05),
        };
        Posture {
            hips: Vec3::new(self.sway * left_carries, self.hip_height - self.bob * sunk, 0.0),
            hips_turn: turn(0.4 * self.lean, -self.twist * left_ahead, 0.045 * left_carries),
            spine_turn: turn(0.6 * self.lean + 0.02 * sunk, 2.1 * self.twist * left_ahead, -0.06 * left_carries),
            gaze: turn(0.2 * self.lean, 0.0, 0.0),
            arms: [arm(0.0), arm(0.5)],
            feet: [self.foot(time.fract()), self.foot((time + 0.5).fract())],
        }
    }

    /// A foot at some time after it came down.
    fn foot(&self, time: f32) -> Foot {
        let ([down, up], stance, swing) = (self.roll, self.stance, 1.0 - self.stance);
        let heel_peak = stance + 0.12 * swing;
        let pitch =
            eased(time, &[(0.0, down), (0.2 * stance, 0.0), (0.5 * stance, 0.0), (heel_peak, up), (0.96, down)]);
        if time <= stance {
            // The footprint goes back exactly as fast as the root goes forward.
            return Foot { ahead: self.reach - self.stride() * time, lift: 0.0, pitch };
        }
        // The swing starts and ends at that same velocity, so the foot does not scuff.
        let (share, behind) = ((time - stance) / swing, self.reach - self.stride() * stance);
        let handle = self.stride() * swing / 3.0;
        Foot {
            ahead: bezier([behind, behind - handle, self.reach + handle, self.reach], share),
            lift: bezier([0.0, self.lift[0], self.lift[1], 0.0], share),
            pitch,
        }
    }
}
