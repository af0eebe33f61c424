//! The clips that stay on the spot. Times are shares of a clip.

use std::f32::consts::TAU;

use anim_core::glam::Vec3;
use anim_core::{Clip, Error, Rig};

use super::posture::{Arm, Foot, Posture, eased, keyed, turn};
use super::skeleton::{HEAD, HIP_HEIGHT, NECK, SIDES, SPINE};

/// Standing with the hips `depth` lower. They go back and the chest goes forward, to keep the balance.
fn crouch(depth: f32) -> Posture {
    let bent = depth.max(0.0);
    Posture {
        hips: Vec3::new(0.0, HIP_HEIGHT - depth, -0.4 * bent),
        hips_turn: turn(1.2 * bent, 0.0, 0.0),
        spine_turn: turn(1.1 * bent, 0.0, 0.0),
        gaze: turn(0.6 * bent, 0.0, 0.0),
        ..Posture::STANDING
    }
}

pub fn idle(rig: &Rig) -> Result<Clip, Error> {
    let posture = |time: f32| {
        let (shift, breath) = (TAU * time).sin_cos();
        let arm = Arm { raise: 0.1 + 0.015 * breath, elbow: 0.28 + 0.04 * breath, ..Arm::HANGING };
        Posture {
            hips: Vec3::new(0.012 * shift, HIP_HEIGHT - 0.012 + 0.005 * breath, 0.0),
            hips_turn: turn(0.0, 0.0, 0.015 * shift),
            spine_turn: turn(0.02 - 0.02 * breath, 0.0, -0.025 * shift),
            arms: [arm; 2],
            ..Posture::STANDING
        }
    };
    keyed(rig, "Idle", 2.4, posture)?.build()
}

/// Dips, and pushes off from the toes. The feet are still on the ground at its end.
pub fn jump_start(rig: &Rig) -> Result<Clip, Error> {
    let posture = |time| {
        let pitch = eased(time, &[(0.0, 0.04), (0.4, 0.8), (1.0, -1.1)]);
        let arm = Arm { pitch, raise: eased(time, &[(0.0, 0.1), (1.0, 0.35)]), elbow: 0.3 + 0.6 * time, wrist: 0.0 };
        let foot = Foot { pitch: eased(time, &[(0.5, 0.0), (1.0, 0.7)]), ..Foot::FLAT };
        let depth = eased(time, &[(0.0, 0.02), (0.45, 0.19), (1.0, -0.055)]);
        Posture { arms: [arm; 2], feet: [foot; 2], ..crouch(depth) }
    };
    keyed(rig, "Jump start", 0.24, posture)?.build()
}

/// A loop, with one knee drawn up and the arms out.
pub fn jump_air(rig: &Rig) -> Result<Clip, Error> {
    let posture = |time: f32| {
        let (drift, flap) = (TAU * time).sin_cos();
        let arm = |pitch| Arm { pitch, raise: 0.75 + 0.1 * flap, elbow: 0.8, wrist: 0.0 };
        Posture {
            spine_turn: turn(0.1, 0.12, 0.0),
            arms: [arm(0.3 + 0.1 * drift), arm(-0.7 - 0.1 * drift)],
            feet: [
                Foot { ahead: 0.16 + 0.03 * drift, lift: 0.27 + 0.02 * flap, pitch: 0.3 },
                Foot { ahead: -0.3 - 0.03 * drift, lift: 0.12 - 0.02 * flap, pitch: 0.85 },
            ],
            ..Posture::STANDING
        }
    };
    keyed(rig, "Jump air", 0.9, posture)?.build()
}

/// Starts with both feet on the ground, takes the impact in the knees and stands up.
pub fn jump_land(rig: &Rig) -> Result<Clip, Error> {
    let posture = |time| {
        let spread = eased(time, &[(0.15, 1.0), (1.0, 0.0)]);
        let arm = Arm { pitch: -0.5 * spread, raise: 0.1 + 0.4 * spread, elbow: 0.28 + 0.5 * spread, wrist: 0.0 };
        Posture { arms: [arm; 2], ..crouch(eased(time, &[(-0.15, 0.0), (0.25, 0.24), (1.0, 0.012)])) }
    };
    keyed(rig, "Jump land", 0.45, posture)?.build()
}

/// Raises the right hand over the shoulder, and cuts down across the body.
pub fn attack(rig: &Rig) -> Result<Clip, Error> {
    const SECONDS: f32 = 0.75;
    const RAISED: f32 = 0.32;
    const STRUCK: f32 = 0.54;
    let posture = |time| {
        let cut = |rest, raised, struck| {
            eased(time, &[(0.0, rest), (RAISED, raised), (STRUCK, struck), (STRUCK + 0.08, struck), (1.0, rest)])
        };
        let Arm { pitch, raise, elbow, wrist } = Arm::HANGING;
        let free =
            Arm { pitch: cut(pitch, -0.8, 0.6), raise: cut(raise, 0.3, 0.35), elbow: cut(elbow, 1.0, 1.1), wrist };
        let armed = Arm {
            pitch: cut(pitch, -2.5, -0.95),
            raise: cut(raise, 0.5, -0.1),
            elbow: cut(elbow, 1.1, 0.15),
            wrist: cut(wrist, 0.1, 1.05),
        };
        let spine_turn = turn(cut(0.0, -0.12, 0.3), cut(0.0, -0.55, 0.5), 0.0);
        Posture { spine_turn, arms: [free, armed], ..Posture::STANDING }
    };
    let in_an_arm = |joint| SIDES.iter().any(|side| [side.shoulder, side.elbow, side.wrist].contains(&joint));
    keyed(rig, "Attack", SECONDS, posture)?
        .retain_curves(|joint, _| [SPINE, NECK, HEAD].contains(&joint) || in_an_arm(joint))
        .window("hit", RAISED * SECONDS..STRUCK * SECONDS)
        .build()
}

/// Two hops, with both arms waving overhead.
pub fn cheer(rig: &Rig) -> Result<Clip, Error> {
    let posture = |time: f32| {
        let (wave, rise) = ((TAU * time).sin(), 0.17 * (2.0 * TAU * time).sin() + 0.02);
        let arm = |raise| Arm { pitch: -0.15, raise, elbow: 0.2, wrist: 0.0 };
        let foot = Foot { ahead: 0.0, lift: (rise - 0.04).max(0.0), pitch: eased(rise, &[(-0.05, 0.0), (0.08, 0.6)]) };
        Posture { arms: [arm(2.55 + 0.3 * wave), arm(2.55 - 0.3 * wave)], feet: [foot; 2], ..crouch(-rise) }
    };
    keyed(rig, "Cheer", 1.2, posture)?.build()
}
