//! Small rigs whose results can be worked out on paper.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Channel, Clip, Curve, Retarget, Rig, RootSplit, Transform};

use crate::support::{Outcome, arc, assert_near, direction, edited, posed, rig_of, rx, ry, rz};

const NONE: Quat = Quat::IDENTITY;

fn arm(rotation: Quat) -> Outcome<Rig> {
    rig_of(&[("arm", None, [0.0; 3], rotation), ("hand", Some(0), (rotation * Vec3::X).into(), rotation)])
}

fn turn(rig: &Rig, joint: usize, rotation: Quat) -> Outcome<Clip> {
    Ok(Clip::builder_for(rig).rotation(joint, Curve::constant(rotation)?).duration(1.0).build()?)
}

fn retargeted(source: &Rig, target: &Rig, clip: &Clip) -> Outcome<Clip> {
    Ok(Retarget::builder(source, target).build()?.clip(clip)?)
}

#[test]
fn retarget_ignores_bone_roll() -> Outcome {
    let (source, target) = (arm(NONE)?, arm(rx(90.0))?);
    let lift = retargeted(&source, &target, &turn(&source, 0, rz(30.0))?)?;
    assert_near(direction(&posed(&target, &lift, 0.5)?, 0, 1), [0.866, 0.5, 0.0], 1e-4);
    Ok(())
}

#[test]
fn t_pose_clip_fits_an_a_pose_rig() -> Outcome {
    let (source, target) = (arm(NONE)?, arm(rz(-45.0))?);
    let lower = retargeted(&source, &target, &turn(&source, 0, rz(-80.0))?)?;
    assert_near(direction(&posed(&target, &lower, 0.5)?, 0, 1), [0.1736, -0.9848, 0.0], 1e-4);
    Ok(())
}

#[test]
fn given_references_are_not_swung() -> Outcome {
    let (source, target) = (arm(NONE)?, arm(rz(-45.0))?);
    let lower = turn(&source, 0, rz(-80.0))?;
    let pairs = [
        (source.rest_pose(), target.rest_pose(), [-0.5736, -0.8192, 0.0]),
        (source.rest_pose(), turn(&target, 0, NONE)?.sample(0.0), [0.1736, -0.9848, 0.0]),
        (turn(&source, 0, rz(-45.0))?.sample(0.0), target.rest_pose(), [0.1736, -0.9848, 0.0]),
    ];
    for (from, to, expected) in pairs {
        let clip = Retarget::builder(&source, &target).references(&from, &to).build()?.clip(&lower)?;
        assert_near(direction(&posed(&target, &clip, 0.5)?, 0, 1), expected, 1e-4);
    }
    Ok(())
}

fn biped(hips: f32, back: f32) -> Outcome<Rig> {
    let at = |height| [0.0, height, 0.0];
    rig_of(&[
        ("root", None, at(0.0), NONE),
        ("hips", Some(0), at(hips), NONE),
        ("head", Some(1), at(hips + back), NONE),
    ])
}

#[test]
fn retarget_keeps_the_targets_proportions() -> Outcome {
    let (source, target) = (biped(1.0, 0.6)?, biped(0.5, 0.8)?);
    let walk = Clip::builder_for(&source)
        .position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?)
        .position(1, Curve::linear([(0.0, [0.0, 1.0, 0.0]), (0.5, [0.0, 1.1, 0.0]), (1.0, [0.0, 1.0, 0.0])])?)
        .position(2, Curve::constant([0.0, 0.6, 0.0])?)
        .scale(1, Curve::constant([3.0; 3])?)
        .build()?;
    let retarget = Retarget::builder(&source, &target).build()?;
    let small = retarget.clip(&walk)?;
    let joints = posed(&target, &small, 0.5)?;
    assert_eq!(retarget.ratio(), 0.5);
    assert_near(joints[1].translation(), [0.0, 0.55, 0.5], 1e-6);
    assert_near(joints[2].translation(), [0.0, 1.35, 0.5], 1e-6);

    let split_first = retarget.clip(&walk.split_root_motion(RootSplit::joint(0))?)?;
    for clip in [split_first, small.split_root_motion(RootSplit::joint(0))?] {
        assert_eq!(clip.root_motion().map(|motion| motion.travel()), Some([0.0, 0.0, 1.0]));
        assert_near(posed(&target, &clip, 0.5)?[1].translation(), [0.0, 0.55, 0.0], 1e-6);
    }
    Ok(())
}

#[test]
fn hips_in_centimetres_under_a_scaled_armature_stay_in_place() -> Outcome {
    let source = edited(&biped(99.0, 60.0)?, |index, joint| match index {
        0 => joint.rest(Transform::from_scale([0.01; 3])),
        _ => joint,
    })?;
    let target = biped(0.99, 0.6)?;
    let crouch = Clip::builder_for(&source).position(1, Curve::constant([10.0, 79.0, 0.0])?).duration(1.0).build()?;
    assert_near(posed(&target, &retargeted(&source, &target, &crouch)?, 0.5)?[1].translation(), [0.1, 0.79, 0.0], 1e-6);
    Ok(())
}

#[test]
fn root_that_only_the_source_has_is_folded_into_the_hips() -> Outcome {
    let (source, target) = (biped(1.0, 0.6)?, rig_of(&[("pelvis", None, [0.0, 0.5, 0.0], rx(70.0))])?);
    let joints = posed(&target, &retargeted(&source, &target, &arc(&source)?)?, 0.5)?;
    assert_near(joints[0].translation(), [0.14645, 0.5, 0.35355], 1e-4);
    assert!(joints[0].rotation().dot(ry(45.0) * rx(70.0)).abs() > 1.0 - 1e-6);

    let split = retargeted(&source, &target, &arc(&source)?.split_root_motion(RootSplit::joint(0))?)?;
    let motion = split.root_motion().ok_or("the root motion is kept")?;
    assert_near(motion.travel().map(|x| x as f32).into(), [0.5, 0.0, 0.5], 1e-4);
    assert!((motion.turn().to_degrees() - 90.0).abs() < 1e-3);
    Ok(())
}

#[test]
fn hips_of_an_animal_are_guessed_or_named() -> Outcome {
    let animal = |size: f32| {
        let at = |y: f32, z: f32| [0.0, y * size, z * size];
        let ends = [("front", Some(1), at(1.0, 1.0), NONE), ("tail", Some(1), at(2.0, -1.0), NONE)];
        rig_of(&[("origin", None, at(0.0, 0.0), NONE), ("trunk", Some(0), at(1.0, 0.0), NONE), ends[0], ends[1]])
    };
    let (source, target) = (animal(1.0)?, animal(3.0)?);
    let hop = Clip::builder_for(&source)
        .position(1, Curve::constant([0.0, 1.5, 0.0])?)
        .position(3, Curve::constant([0.0, 1.0, -2.0])?)
        .duration(1.0)
        .build()?;
    assert_near(posed(&target, &retargeted(&source, &target, &hop)?, 0.5)?[3].translation(), [0.0, 7.5, -3.0], 1e-5);
    let by_tail = Retarget::builder(&source, &target).hips("tail").build()?.clip(&hop)?;
    assert_near(posed(&target, &by_tail, 0.5)?[3].translation(), [0.0, 7.5, -6.0], 1e-5);
    Ok(())
}

#[test]
fn markers_windows_name_and_length_carry_over() -> Outcome {
    let (source, target) = (arm(NONE)?, arm(rx(90.0))?);
    let wave = turn(&source, 0, rz(30.0))?.to_builder().name("wave").marker("hello", 0.25).sync_marker("top", 0.5);
    let wave = retargeted(&source, &target, &wave.window("open", 0.25..0.75).build()?)?;
    assert_eq!((wave.name(), wave.duration()), ("wave", 1.0));
    assert!(wave.markers().eq([("hello", 0.25), ("top", 0.5)]) && wave.sync_markers().eq([("top", 0.5)]));
    assert!(wave.windows().eq([("open", 0.25..0.75)]));
    Ok(())
}

#[test]
fn partial_clip_leaves_the_other_limbs_to_other_layers() -> Outcome {
    let (source, target) = (arm(NONE)?, arm(rz(-45.0))?);
    let (retarget, grip) = (Retarget::builder(&source, &target).build()?, turn(&source, 1, rx(20.0))?);
    assert!(retarget.partial_clip(&grip)?.curves().eq([(1, Channel::Rotation)]));
    assert_near(direction(&posed(&target, &retarget.clip(&grip)?, 0.5)?, 0, 1), Vec3::X, 1e-6);
    Ok(())
}

#[test]
fn jump_in_a_folded_joint_stays_a_jump() -> Outcome {
    let source = rig_of(&[
        ("base", None, [0.0; 3], NONE),
        ("arm", Some(0), [0.0; 3], NONE),
        ("hand", Some(1), [1.0, 0.0, 0.0], NONE),
    ])?;
    let clip = Clip::builder_for(&source)
        .rotation(0, Curve::step([(0.0, NONE), (0.5, rz(90.0))])?)
        .rotation(1, Curve::linear([(0.0, NONE), (1.0, rz(40.0))])?)
        .build()?;
    let target = arm(rx(90.0))?;
    let clip = retargeted(&source, &target, &clip)?;
    for (seconds, degrees) in [(0.4999, 19.996), (0.5, 110.0)] {
        assert_near(direction(&posed(&target, &clip, seconds)?, 0, 1), rz(degrees) * Vec3::X, 1e-5);
    }
    Ok(())
}

#[test]
fn rigs_without_size_give_finite_clips() -> Outcome {
    let point = rig_of(&[
        ("root", None, [0.0; 3], NONE),
        ("hips", Some(0), [0.0; 3], NONE),
        ("head", Some(1), [0.0; 3], NONE),
    ])?;
    let hidden = edited(&biped(1.0, 0.6)?, |_, joint| joint.rest(Transform::from_scale([0.0; 3])))?;
    for (source, target) in [(&point, &biped(1.0, 0.6)?), (&biped(1.0, 0.6)?, &point), (&point, &hidden)] {
        let joints = posed(target, &retargeted(source, target, &arc(source)?)?, 0.5)?;
        assert_near(joints[0].translation(), [0.29289, 0.0, 0.5_f32.sqrt()], 1e-4);
        assert!(joints.iter().all(|joint| joint.is_finite()));
    }
    Ok(())
}
