//! The joints and the lengths of the bones, in metres.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Aim, Error, Feet, Joint, Rig, Transform, TwoBones};

/// Stays on the ground and carries the root motion.
pub const ROOT: usize = 0;
pub const HIPS: usize = 1;
/// The root of the upper body.
pub const SPINE: usize = 2;
pub const NECK: usize = 3;
pub const HEAD: usize = 4;

/// The joints of one arm and one leg.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub name: &'static str,
    /// The sign of its x.
    pub sign: f32,
    pub shoulder: usize,
    pub elbow: usize,
    pub wrist: usize,
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    pub toes: usize,
}

pub const LEFT: Side =
    Side { name: "left", sign: 1.0, shoulder: 5, elbow: 6, wrist: 7, hip: 8, knee: 9, ankle: 10, toes: 11 };
pub const RIGHT: Side =
    Side { name: "right", sign: -1.0, shoulder: 12, elbow: 13, wrist: 14, hip: 15, knee: 16, ankle: 17, toes: 18 };
pub const SIDES: [Side; 2] = [LEFT, RIGHT];
pub const JOINT_COUNT: usize = 19;

pub const THIGH: f32 = 0.42;
pub const SHIN: f32 = 0.4;
/// The two ends of the sole, as seen from the ankle. The toes bend at the ball.
pub const HEEL: Vec3 = Vec3::new(0.0, -0.09, -0.08);
pub const BALL: Vec3 = Vec3::new(0.0, -0.09, 0.13);
/// The height of the hips at rest.
pub const HIP_HEIGHT: f32 = 0.935;

impl Side {
    /// Where the leg hangs from the hips.
    pub fn socket(self) -> Vec3 {
        Vec3::new(0.11 * self.sign, -0.04, 0.0)
    }
}

pub fn rig() -> Result<Rig, Error> {
    // Knees and elbows are a little bent at rest, which tells two-bone IK which way they bend.
    let bend = ((HIP_HEIGHT + LEFT.socket().y + HEEL.y) / (THIGH + SHIN)).acos();
    let joint = |name: &str, parent, offset: [f32; 3], pitch| {
        Joint::new(name).parent(parent).rest(Transform::new(offset, Quat::from_rotation_x(pitch), Vec3::ONE))
    };
    let mut rig = Rig::builder()
        .joint(Joint::new("root"))
        .joint(joint("hips", ROOT, [0.0, HIP_HEIGHT, 0.0], 0.0))
        .joint(joint("spine", HIPS, [0.0, 0.09, 0.0], 0.0))
        .joint(joint("neck", SPINE, [0.0, 0.47, 0.0], 0.0))
        .joint(joint("head", NECK, [0.0, 0.06, 0.0], 0.0));
    for side in SIDES {
        let name = |part| format!("{} {part}", side.name);
        rig = rig
            .joint(joint(&name("shoulder"), SPINE, [0.29 * side.sign, 0.4, 0.0], 0.0))
            .joint(joint(&name("elbow"), side.shoulder, [0.0, -0.28, 0.0], -0.2))
            .joint(joint(&name("wrist"), side.elbow, [0.0, -0.24, 0.0], 0.0))
            .joint(joint(&name("hip"), HIPS, side.socket().into(), -bend))
            .joint(joint(&name("knee"), side.hip, [0.0, -THIGH, 0.0], 2.0 * bend))
            .joint(joint(&name("ankle"), side.knee, [0.0, -SHIN, 0.0], -bend))
            .joint(joint(&name("toes"), side.ankle, BALL.into(), 0.0));
    }
    rig.build()
}

/// The solver that plants both feet. Leg 0 is the left one.
pub fn feet() -> Feet {
    Feet::new(HIPS, SIDES.map(|side| TwoBones::new(side.hip, side.knee, side.ankle)))
}

/// The solver that turns the head, with some help from the neck and the spine.
pub fn look() -> Aim {
    Aim::new(HEAD, Vec3::Z).eye([0.0, 0.17, 0.15]).cone(1.25).shared_with([(SPINE, 0.2), (NECK, 0.3)])
}
