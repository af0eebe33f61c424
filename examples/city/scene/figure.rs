//! A person made of boxes: the rig, the body and the clips. The viewer's built-in model is the same one.
//!
//! It stands on the origin, about 1.9 m tall, and faces +z.

use std::f32::consts::TAU;

use anim_core::glam::Quat;
use anim_core::{Clip, Curve, Error, Joint, Rig, Transform};

/// What covers a box of the body.
#[derive(Clone, Copy, Debug)]
pub enum Cover {
    Skin,
    Hair,
    Shirt,
    Trousers,
    Shoes,
}

/// A box that a joint carries.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub joint: usize,
    pub centre: [f32; 3],
    pub size: [f32; 3],
    pub cover: Cover,
}

/// A looping clip, and the metres a second at which its feet do not slide.
#[derive(Clone, Debug)]
pub struct Gait {
    pub clip: Clip,
    pub pace: f32,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub rig: Rig,
    pub pieces: Vec<Piece>,
    /// Walk, run and cheer.
    pub gaits: [Gait; 3],
}

const HIP_HEIGHT: f32 = 0.88;
const HIPS: usize = 0;
const CHEST: usize = 1;
const HEAD: usize = 2;
/// The first of the five joints of each side, and the sign of its x.
const SIDES: [(usize, f32); 2] = [(3, 1.0), (8, -1.0)];

/// The body and one side's limbs at one moment. Angles are radians, and positive ones swing a limb backward.
#[derive(Default)]
struct Stance {
    lift: f32,
    lean: f32,
    twist: f32,
    arm: f32,
    arm_raise: f32,
    elbow: f32,
    thigh: f32,
    knee: f32,
}

fn walk(turn: f32) -> Stance {
    let (swing, lifted) = (turn.sin(), (-turn.cos()).max(0.0));
    Stance {
        lift: -0.07 * swing * swing,
        lean: 0.05,
        twist: 0.12 * swing,
        arm: -0.65 * swing,
        arm_raise: 0.08,
        elbow: -0.35 - 0.25 * swing,
        thigh: 0.58 * swing - 0.25 * lifted,
        knee: 0.08 + 0.95 * lifted,
    }
}

fn run(turn: f32) -> Stance {
    let (swing, lifted) = (turn.sin(), (0.35 - (turn + 0.5).cos()).max(0.0));
    Stance {
        lift: 0.1 * swing * swing - 0.06,
        lean: 0.3,
        twist: 0.2 * swing,
        arm: -swing,
        arm_raise: 0.15,
        elbow: -1.45,
        thigh: 0.85 * swing - 0.3,
        knee: 0.25 + 1.15 * lifted,
    }
}

fn cheer(turn: f32) -> Stance {
    let hop = (2.0 * turn).sin();
    let crouch = (-hop).max(0.0);
    Stance {
        lift: 0.22 * hop.max(0.0) - 0.1 * crouch,
        arm_raise: 2.55 + 0.35 * turn.sin(),
        thigh: -0.5 * crouch,
        knee: crouch,
        ..Stance::default()
    }
}

impl Figure {
    pub fn new() -> Result<Self, Error> {
        let joint = |name: &str, parent, at| Joint::new(name).parent(parent).rest(Transform::from_position(at));
        let piece = |joint, centre, size, cover| Piece { joint, centre, size, cover };
        let mut rig = Rig::builder()
            .joint(Joint::new("hips").rest(Transform::from_position([0.0, HIP_HEIGHT, 0.0])))
            .joint(joint("chest", HIPS, [0.0, 0.08, 0.0]))
            .joint(joint("head", CHEST, [0.0, 0.54, 0.0]));
        let mut pieces = vec![
            piece(HIPS, [0.0, 0.01, 0.0], [0.42, 0.18, 0.26], Cover::Trousers),
            piece(CHEST, [0.0, 0.26, 0.0], [0.48, 0.52, 0.3], Cover::Shirt),
            piece(HEAD, [0.0, 0.17, 0.02], [0.34, 0.34, 0.34], Cover::Skin),
            piece(HEAD, [0.0, 0.35, 0.01], [0.38, 0.12, 0.39], Cover::Hair),
            piece(HEAD, [0.0, 0.2, -0.13], [0.38, 0.22, 0.12], Cover::Hair),
        ];
        for ((arm, x), side) in SIDES.into_iter().zip(["left", "right"]) {
            let (forearm, thigh, shin, foot) = (arm + 1, arm + 2, arm + 3, arm + 4);
            rig = rig
                .joint(joint(&format!("{side} arm"), CHEST, [0.31 * x, 0.45, 0.0]))
                .joint(joint(&format!("{side} forearm"), arm, [0.0, -0.29, 0.0]))
                .joint(joint(&format!("{side} thigh"), HIPS, [0.12 * x, -0.04, 0.0]))
                .joint(joint(&format!("{side} shin"), thigh, [0.0, -0.39, 0.0]))
                .joint(joint(&format!("{side} foot"), shin, [0.0, -0.36, 0.0]));
            pieces.extend([
                piece(arm, [0.0, -0.12, 0.0], [0.15, 0.36, 0.17], Cover::Shirt),
                piece(forearm, [0.0, -0.15, 0.0], [0.13, 0.32, 0.14], Cover::Skin),
                piece(thigh, [0.0, -0.19, 0.0], [0.19, 0.44, 0.21], Cover::Trousers),
                piece(shin, [0.0, -0.17, 0.0], [0.17, 0.38, 0.18], Cover::Trousers),
                piece(foot, [0.0, -0.035, 0.05], [0.18, 0.11, 0.3], Cover::Shoes),
            ]);
        }
        let rig = rig.build()?;
        let gaits = [
            Gait { clip: cycle(&rig, "Walk", 1.0, walk)?, pace: 1.8 },
            Gait { clip: cycle(&rig, "Run", 0.68, run)?, pace: 4.0 },
            Gait { clip: cycle(&rig, "Cheer", 1.2, cheer)?, pace: 0.0 },
        ];
        Ok(Self { rig, pieces, gaits })
    }
}

/// Keys one turn of a stance. The right side is half a turn behind the left.
fn cycle(rig: &Rig, name: &str, seconds: f32, stance: fn(f32) -> Stance) -> Result<Clip, Error> {
    const KEYS: u8 = 24;
    let keys = |lag: f32| {
        let shares = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
        shares.map(move |share| (share * seconds, stance((share + lag) * TAU)))
    };
    let turns = |lag, turn: &dyn Fn(Stance) -> Quat| Curve::linear(keys(lag).map(|(time, at)| (time, turn(at))));
    let (about_x, about_y, about_z) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);

    let mut clip = Clip::builder_for(rig)
        .name(name)
        .position(HIPS, Curve::linear(keys(0.0).map(|(time, at)| (time, [0.0, HIP_HEIGHT + at.lift, 0.0])))?)
        .rotation(CHEST, turns(0.0, &|at| about_x(at.lean) * about_y(-at.twist))?)
        .rotation(HEAD, turns(0.0, &|at| about_y(at.twist) * about_x(-0.6 * at.lean))?);
    for ((arm, x), lag) in SIDES.into_iter().zip([0.0, 0.5]) {
        clip = clip
            .rotation(arm, turns(lag, &|at| about_x(at.arm) * about_z(x * at.arm_raise))?)
            .rotation(arm + 1, turns(lag, &|at| about_x(at.elbow))?)
            .rotation(arm + 2, turns(lag, &|at| about_x(at.thigh))?)
            .rotation(arm + 3, turns(lag, &|at| about_x(at.knee))?)
            .rotation(arm + 4, turns(lag, &|at| about_x(-0.5 * (at.thigh + at.knee)))?);
    }
    clip.build()
}
