//! Two-bone IK on limbs whose answers can be worked out by hand.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

fn limb() -> TwoBones {
    TwoBones::new(0, 1, 2).hinge(Vec3::Z)
}

/// Bones of 1 with the knee toward +Z, and the end at 1.2 along X.
fn bent() -> Rig {
    line_of([[0.0; 3], [0.6, 0.0, 0.8], [0.6, 0.0, -0.8]].map(Transform::from_position))
}

#[test]
fn two_bones_clamp_their_reach() -> Fallible {
    let (mut figure, arm) = Figure::with(&straight(&[3.0, 4.0]), limb())?;
    let goal = |x| Goal::at([x, 0.0, 0.0]).pole_direction(Vec3::Y);
    figure.reach(arm, goal(5.0))?;
    assert_at(figure.at(1), [1.8, 2.4, 0.0]);
    for (x, end, miss) in [(5.0, 5.0, 0.0), (9.0, 7.0, 2.0), (0.5, 1.0, 0.5)] {
        assert_near(figure.reach(arm, goal(x))?.unwrap(), miss, 1e-4);
        assert_at(figure.at(2), [end, 0.0, 0.0]);
    }
    Ok(())
}

#[test]
fn pole_on_the_goal_line_does_not_flip() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    for nudge in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let (goal, pole) = (Goal::at([SQRT_2, 0.0, 0.0]), Vec3::X + nudge * 1e-4);
        for goal in [goal.pole_direction(pole), goal.pole_point(pole), goal.pole_direction(-pole)] {
            figure.reach(arm, goal)?;
            assert_at(figure.at(1), [FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
        }
    }
    Ok(())
}

#[test]
fn pole_fades_in_between_one_and_ten_degrees() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    for (off_line, roll) in [(1.0, 0.0), (5.5, 45.0), (10.0, 90.0), (60.0, 90.0), (174.5, 45.0)] {
        figure.reach(arm, Goal::at([1.2, 0.0, 0.0]).pole_direction(rz(off_line) * Vec3::X))?;
        assert_near(figure.at(1).y.atan2(figure.at(1).z).to_degrees(), roll, 0.01);
    }
    Ok(())
}

#[test]
fn soft_limb_never_snaps_straight() -> Fallible {
    let (mut figure, arm) = Figure::with(&straight(&[1.0, 1.0]), limb().softness(0.05))?;
    for (x, end) in [(1.9, 1.9), (2.0, 1.95), (3.0, 1.9917)] {
        figure.reach(arm, Goal::at([x, 0.0, 0.0]))?;
        assert_at(figure.at(2), [end, 0.0, 0.0]);
    }
    // Half the weight makes the goal 2.5 and the softness 0.025.
    figure.solvers().set_weight(arm, 0.5)?;
    figure.tick(0.0)?;
    assert_at(figure.at(2), [1.95 + 0.05 * 0.55 / 0.6, 0.0, 0.0]);
    Ok(())
}

#[test]
fn ik_with_uneven_scale_in_the_chain() -> Fallible {
    let rests = [Transform::from_scale([2.0, 1.0, 1.0]), along_x(1.0), along_x(1.0)];
    let (mut figure, arm) = Figure::with(&line_of(rests), limb())?;
    assert_near(figure.reach(arm, Goal::at([1.0, 2.0, 0.0]))?.unwrap(), 0.0, 1e-4);
    assert_at(figure.at(2), [1.0, 2.0, 0.0]);
    assert!(figure.joints().local(1)?.rotation.abs_diff_eq(rz(90.0), 1e-4));
    for (joint, rest) in rests.iter().enumerate() {
        let local = figure.joints().local(joint)?;
        assert_eq!((local.position, local.scale), (rest.position, rest.scale));
    }
    Ok(())
}

#[test]
fn straight_limb_bends_as_its_rest_pose_does() -> Fallible {
    let rig = line_of([along_x(0.0), along_x(1.0).with_rotation(ry(20.0)), along_x(1.0)]);
    let (mut figure, arm) = Figure::with(&rig, TwoBones::new(0, 1, 2))?;
    figure
        .anim
        .play(figure.id, Clip::builder_for(&rig).rotation(1, Curve::constant(Quat::IDENTITY)?).build()?.looping())?;
    figure.reach(arm, Goal::at([1.2, 0.0, 0.0]))?;
    // A turn about +Y takes the lower bone toward -Z, so the knee stands out toward +Z.
    assert_at(figure.at(1), [0.6, 0.0, 0.8]);
    Ok(())
}

#[test]
fn animated_bend_comes_before_the_hinge() -> Fallible {
    let (mut figure, arm) = Figure::with(&straight(&[1.0, 1.0]), limb())?;
    figure.joints().set_base(1, Value::rotation(rz(-5.0)))?;
    figure.reach(arm, Goal::at([1.2, 0.0, 0.0]))?;
    assert_at(figure.at(1), [0.6, 0.8, 0.0]);
    Ok(())
}

#[test]
fn goal_on_the_root_keeps_the_animated_direction() -> Fallible {
    let (mut figure, arm) = Figure::with(&straight(&[3.0, 2.0]), limb())?;
    figure.place(Transform::new([40.0, 1.0, -7.0], rz(90.0), Vec3::ONE))?;
    assert_near(figure.reach(arm, Goal::at([40.0, 1.0, -7.0]))?.unwrap(), 1.0, 1e-4);
    assert_at(figure.at(2), [40.0, 2.0, -7.0]);

    // Equal bones fold flat, and the knee stays on its side.
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    figure.reach(arm, Goal::at(Vec3::ZERO))?;
    assert_at(figure.at(1), Vec3::Z);
    assert_at(figure.at(2), Vec3::ZERO);
    Ok(())
}

#[test]
fn goal_straight_behind_stays_in_the_bend_plane() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    figure.reach(arm, Goal::at([-1.2, 0.0, 0.0]))?;
    assert_at(figure.at(1), [-0.6, 0.0, -0.8]);
    Ok(())
}

#[test]
fn bone_of_no_length_or_zero_scale_skips_the_solver() -> Fallible {
    let edits = [1, 2].map(|joint| (joint, Value::position(Vec3::ZERO)));
    for (joint, value) in edits.into_iter().chain([0, 1].map(|joint| (joint, Value::scale([1.0, 0.0, 1.0])))) {
        let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
        figure.joints().set_base(joint, value)?;
        figure.tick(0.0)?;
        let animated = figure.bits();
        assert_eq!(figure.reach(arm, Goal::at(Vec3::Y).rotation(rz(40.0)))?, None);
        assert_eq!(figure.bits(), animated);
    }
    Ok(())
}

#[test]
fn end_takes_its_world_rotation_by_the_weight() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    for (weight, degrees) in [(1.0, 80.0), (0.25, 20.0)] {
        figure.solvers().set_weight(arm, weight)?;
        figure.reach(arm, Goal::at([1.2, 0.0, 0.0]).rotation(rz(80.0)))?;
        assert_at(figure.world(2).local_x(), rz(degrees) * Vec3::X);
    }
    Ok(())
}

#[test]
fn limb_far_from_the_origin_has_the_same_local_pose() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    let mut rotations = Vec::new();
    for origin in [Vec3::ZERO, Vec3::splat(65_536.0)] {
        figure.place(Transform::from_position(origin))?;
        figure.reach(arm, Goal::at(origin + Vec3::new(0.5, 1.0, 0.25)))?;
        rotations.push([figure.joints().local(0)?, figure.joints().local(1)?]);
    }
    assert_eq!(rotations[0], rotations[1]);
    Ok(())
}

#[test]
fn absurdly_far_goal_is_pointed_at() -> Fallible {
    let (mut figure, arm) = Figure::with(&bent(), TwoBones::new(0, 1, 2))?;
    figure.reach(arm, Goal::at([0.0, f32::MAX, 0.0]))?;
    assert_at(figure.at(2), [0.0, 2.0, 0.0]);
    Ok(())
}
