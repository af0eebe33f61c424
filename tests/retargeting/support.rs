//! Rigs that are described in model space, and reading what a clip does to them.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Animator, Clip, Curve, GlobalTransform, Joint, Rig, Serial, Transform};
use anim_testkit::Rng;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn rx(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn ry(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

pub fn rz(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// A name, the index of an earlier joint as its parent, and its place and rotation in model space.
pub type Placed<'a> = (&'a str, Option<usize>, [f32; 3], Quat);

pub fn rig_of(joints: &[Placed<'_>]) -> Outcome<Rig> {
    let mut rig = Rig::builder();
    for &(name, parent, place, rotation) in joints {
        let (origin, back) = parent.map_or(([0.0; 3], Quat::IDENTITY), |at| (joints[at].2, joints[at].3.inverse()));
        let rest = Transform::new(back * (Vec3::from(place) - Vec3::from(origin)), back * rotation, Vec3::ONE);
        let joint = Joint::new(name).rest(rest);
        rig = rig.joint(if let Some(parent) = parent { joint.parent(parent) } else { joint });
    }
    Ok(rig.build()?)
}

/// A copy of a rig, with each joint changed.
pub fn edited(rig: &Rig, mut edit: impl FnMut(usize, Joint) -> Joint) -> Outcome<Rig> {
    let joints = rig.joints().iter().cloned().enumerate();
    Ok(joints.fold(Rig::builder().up(rig.up()), |rig, (index, joint)| rig.joint(edit(index, joint))).build()?)
}

pub fn at_rest(rig: &Rig) -> Outcome<Vec<GlobalTransform>> {
    posed(rig, &Clip::builder().build()?, 0.0)
}

/// The joints in model space, as an animator shows them.
pub fn posed(rig: &Rig, clip: &Clip, seconds: f64) -> Outcome<Vec<GlobalTransform>> {
    let mut anim = Animator::new();
    let id = anim.spawn(rig)?;
    anim.play(id, clip)?;
    anim.tick(seconds, &Serial)?;
    Ok(anim.world_matrices(id)?.to_vec())
}

pub fn direction(joints: &[GlobalTransform], from: usize, to: usize) -> Vec3 {
    (joints[to].translation() - joints[from].translation()).normalize()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

/// A quarter circle of radius 1 in 1 s on joint 0, which ends at (1, 1) facing 90.
pub fn arc(rig: &Rig) -> Outcome<Clip> {
    let way = Curve::from_fn(0.0..=1.0, |time| Vec3::X + ry(90.0 * time) * Vec3::NEG_X)?;
    let turn = Curve::linear([(0.0, ry(0.0)), (1.0, ry(90.0))])?;
    Ok(Clip::builder_for(rig).position(0, way).rotation(0, turn).build()?)
}

/// The joints of the fixture's body, in order. Each name of a limb is used for the left and then for the right.
#[derive(Clone, Copy)]
pub struct Names {
    pub trunk: [&'static str; 6],
    /// Shoulder, upper arm, lower arm, hand, upper leg, lower leg, foot and toes. `#` stands for the side.
    pub limbs: [&'static str; 8],
    pub sides: [&'static str; 2],
}

pub const MIXAMO: Names = Names {
    trunk: ["Armature", "mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Neck", "mixamorig:Head"],
    limbs: [
        "mixamorig:#Shoulder",
        "mixamorig:#Arm",
        "mixamorig:#ForeArm",
        "mixamorig:#Hand",
        "mixamorig:#UpLeg",
        "mixamorig:#Leg",
        "mixamorig:#Foot",
        "mixamorig:#ToeBase",
    ],
    sides: ["Left", "Right"],
};

pub const UNREAL: Names = Names {
    trunk: ["root", "pelvis", "spine_01", "spine_02", "neck_01", "head"],
    limbs: ["clavicle_#", "upperarm_#", "lowerarm_#", "hand_#", "thigh_#", "calf_#", "foot_#", "ball_#"],
    sides: ["l", "r"],
};

pub const HIPS: usize = 1;
pub const ANKLES: [usize; 2] = [12, 20];
/// The joint at the top of each bone of an arm or a leg. The next joint is at its end.
pub const LIMBS: [usize; 8] = [7, 8, 10, 11, 15, 16, 18, 19];

#[derive(Clone, Copy)]
pub struct Build {
    pub names: Names,
    pub size: f32,
    pub arm_length: f32,
    /// In degrees from a T-pose with straight legs.
    pub arms_down: f32,
    pub knees_bent: f32,
    /// Turns the whole body.
    pub facing: Quat,
    /// The limbs hang from the root, as in Rigify's deforming bones.
    pub is_flat: bool,
}

pub const PLAIN: Build = Build {
    names: MIXAMO,
    size: 1.0,
    arm_length: 0.3,
    arms_down: 0.0,
    knees_bent: 0.0,
    facing: Quat::IDENTITY,
    is_flat: false,
};

/// A symmetric body with ankles 0.1 of its size above the ground, and random bone axes.
pub fn body(rng: &mut Rng, build: Build) -> Outcome<Rig> {
    let (thigh, shin) = (rx(-build.knees_bent) * Vec3::NEG_Y * 0.45, rx(build.knees_bent) * Vec3::NEG_Y * 0.45);
    let hips = Vec3::Y * (0.1 - thigh.y - shin.y);
    let trunk =
        [Vec3::ZERO, hips, hips + Vec3::Y * 0.1, hips + Vec3::Y * 0.3, hips + Vec3::Y * 0.5, hips + Vec3::Y * 0.6];
    let mut joints: Vec<_> =
        (0..6_usize).map(|at| (build.names.trunk[at].to_owned(), at.checked_sub(1), trunk[at])).collect();
    let (arm, top) = (rz(-build.arms_down) * Vec3::X * build.arm_length, hips + Vec3::new(0.2, 0.45, 0.0));
    let leg = hips + Vec3::X * 0.1;
    let ankle = leg + thigh + shin;
    let toes = ankle + Vec3::new(0.0, -0.08, 0.15);
    let places = [top - Vec3::X * 0.15, top, top + arm, top + arm * 2.0, leg, leg + thigh, ankle, toes];
    for (side, sign) in build.names.sides.into_iter().zip([1.0, -1.0]) {
        for (part, (name, place)) in build.names.limbs.into_iter().zip(places).enumerate() {
            let parent = match part {
                0 | 4 if build.is_flat => 0,
                0 => 3,
                4 => HIPS,
                _ => joints.len() - 1,
            };
            joints.push((name.replace('#', side), Some(parent), place * Vec3::new(sign, 1.0, 1.0)));
        }
    }
    let placed: Vec<Placed<'_>> = joints
        .iter()
        .map(|(name, parent, place)| (&**name, *parent, (build.facing * *place * build.size).into(), rng.unit_quat()))
        .collect();
    let rig = rig_of(&placed)?;
    Ok(rig
        .joints()
        .iter()
        .cloned()
        .fold(Rig::builder().up(build.facing * Vec3::Y), |rig, joint| rig.joint(joint))
        .build()?)
}

/// Two seconds in which every joint but the first turns, and the hips sway.
pub fn dance(rng: &mut Rng, rig: &Rig) -> Outcome<Clip> {
    let mut clip = Clip::builder_for(rig).name("dance");
    for (index, joint) in rig.joints().iter().enumerate().skip(1) {
        let rest = joint.rest_transform();
        let turns = [0.0, rng.range(0.5, 1.5), 2.0].map(|time| (time, rest.rotation.slerp(rng.unit_quat(), 0.3)));
        clip = clip.rotation(index, Curve::linear(turns)?);
        if index == HIPS {
            let sway = [0.0, 0.7, 2.0].map(|time| (time, rest.position + Vec3::from(rng.array(-0.2, 0.2))));
            clip = clip.position(index, Curve::linear(sway)?);
        }
    }
    Ok(clip.build()?)
}
