//! Foot placement, and reading the ankles within the frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

fn standing() -> Fallible<(Figure, SolverId)> {
    let (rig, feet) = biped([0.1, 0.3]);
    Figure::with(&rig, feet)
}

fn stand_on(figure: &mut Figure, feet: SolverId, grounds: [Option<Ground>; 2]) -> Fallible<[f32; 3]> {
    for (leg, ground) in grounds.into_iter().enumerate() {
        figure.solvers().set_ground(feet, leg, ground)?;
    }
    figure.tick(0.0)?;
    Ok([0, 3, 6].map(|joint| figure.at(joint).y))
}

fn level(height: f32) -> Option<Ground> {
    Some(Ground::new(height, Vec3::Y))
}

#[test]
fn pelvis_sinks_to_the_lower_foot() -> Fallible {
    let (mut figure, feet) = standing()?;
    for floor in [0.0, 3.7] {
        figure.place(Transform::new([5.0, floor, -2.0], ry(33.0), Vec3::ONE))?;
        stand_on(&mut figure, feet, [None; 2])?;
        let (animated, ankles) = (figure.bits(), [figure.at(3), figure.at(6)]);

        let heights = stand_on(&mut figure, feet, [level(floor - 0.2), level(floor + 0.1)])?;
        assert_at(Vec3::from(heights) - floor, [0.8, -0.1, 0.4]);
        assert_at(figure.at(3), ankles[0] - Vec3::Y * 0.2);
        assert_at(figure.at(6), ankles[1] + Vec3::Y * 0.1);
        assert_at(figure.world(6).local_y(), Vec3::Y);

        stand_on(&mut figure, feet, [level(floor); 2])?;
        assert_eq!(figure.bits(), animated);
    }
    Ok(())
}

#[test]
fn pelvis_sinks_by_half_a_leg_at_most_and_never_rises() -> Fallible {
    let (mut figure, feet) = standing()?;
    // The straight leg ends 0.05 lower than the bent one did.
    assert_at(stand_on(&mut figure, feet, [level(-2.0), None])?.into(), [0.55, -0.4, 0.3]);
    assert_near(figure.solvers().miss(feet)?.unwrap(), 1.5, 1e-4);
    assert_at(stand_on(&mut figure, feet, [level(0.2), level(0.1)])?.into(), [1.0, 0.3, 0.4]);

    figure.place(Transform::from_scale([2.0; 3]))?;
    assert_near(stand_on(&mut figure, feet, [level(-2.0), None])?[0], 1.1, 1e-4);
    Ok(())
}

#[test]
fn sole_tilts_to_the_normal_up_to_45_degrees() -> Fallible {
    let (mut figure, feet) = standing()?;
    figure.joints().set_base(3, Value::rotation(ry(25.0)))?;
    for (slope, weight, tilt) in [(20.0, 1.0, 20.0), (70.0, 1.0, 45.0), (20.0, 0.5, 10.0)] {
        figure.solvers().set_weight(feet, weight)?;
        let heights = stand_on(&mut figure, feet, [Some(Ground::new(-0.2, rz(slope) * Vec3::Y * 3.0)), level(0.0)])?;
        assert_at(heights.into(), [1.0 - 0.2 * weight, 0.1 - 0.2 * weight, 0.3]);
        assert_at(figure.world(3).local_y(), rz(tilt) * Vec3::Y);
        assert_at(figure.world(3).local_z(), rz(tilt) * ry(25.0) * Vec3::Z);
    }
    Ok(())
}

#[test]
fn up_turns_with_the_placement() -> Fallible {
    let (mut figure, feet) = standing()?;
    figure.place(Transform::new([4.0, 0.0, 0.0], rz(90.0), Vec3::ONE))?;
    stand_on(&mut figure, feet, [Some(Ground::at([4.2, 7.0, 1.0], Vec3::NEG_X)), None])?;
    assert_at([0, 3, 6].map(|joint| figure.at(joint).x).into(), [3.2, 4.1, 3.7]);
    Ok(())
}

#[test]
fn up_is_that_of_the_rig() -> Fallible {
    let (upright, feet) = biped([0.1, 0.3]);
    let mut joints = upright.joints().to_vec();
    joints[0] = Joint::new("pelvis").rest(Transform::new(Vec3::NEG_X, rz(90.0), Vec3::ONE));
    let rig = joints.into_iter().fold(Rig::builder().up(Vec3::NEG_X), RigBuilder::joint).build()?;
    let (mut figure, feet) = Figure::with(&rig, feet)?;
    stand_on(&mut figure, feet, [Some(Ground::new(-0.2, Vec3::NEG_X)), None])?;
    assert_at([0, 3, 6].map(|joint| -figure.at(joint).x).into(), [0.8, -0.1, 0.3]);
    Ok(())
}

#[test]
fn feet_come_before_ik_that_was_added_earlier() -> Fallible {
    let (rig, feet) = biped([0.1, 0.3]);
    let (mut figure, kick) = Figure::with(&rig, TwoBones::new(4, 5, 6))?;
    let feet = figure.solvers().add(feet)?;
    figure.solvers().set_goal(kick, Goal::at([0.0, 0.5, 0.5]))?;
    stand_on(&mut figure, feet, [level(-0.2), level(0.0)])?;
    assert_at(figure.at(6), [0.0, 0.5, 0.5]);
    Ok(())
}

#[test]
fn ankles_are_those_of_this_frame_and_the_layers_are_evaluated_once() -> Fallible {
    let (mut figure, feet) = standing()?;
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let stride = Curve::<Vec3>::from_fn(0.0..=9.0, move |time| {
        counter.fetch_add(1, Ordering::Relaxed);
        [0.0, 1.0, time]
    })?;
    figure.anim.play(figure.id, Clip::builder().position(0, stride).build()?)?;
    let mut plain = figure.clone();

    for frame in 1..=4 {
        calls.store(0, Ordering::Relaxed);
        plain.tick(0.25)?;
        let calls_of_a_tick = calls.swap(0, Ordering::Relaxed);
        figure.anim.advance(0.25)?;
        figure.place(Transform::from_position([frame as f32, 0.0, 0.0]))?;
        for (leg, (x, y)) in [(0.1, 0.1), (-0.1, 0.3)].into_iter().enumerate() {
            let ankle = figure.solvers().ankle(feet, leg)?;
            assert_at(ankle, [frame as f32 + x, y, frame as f32 * 0.25]);
            figure.solvers().set_ground(feet, leg, level(ankle.z * -0.1))?;
        }
        figure.anim.pose(&Serial);
        assert_near(figure.at(3).y, 0.1 - frame as f32 * 0.025, 1e-4);
        assert_eq!(calls.load(Ordering::Relaxed), calls_of_a_tick);
    }
    Ok(())
}

#[test]
fn edit_after_the_ankles_were_read_still_shows() -> Fallible {
    let (mut figure, feet) = standing()?;
    let turn = |degrees| Clip::builder().rotation(0, Curve::constant(ry(degrees))?).build();
    figure.solvers().ankle(feet, 0)?;
    let layer = figure.anim.play(figure.id, turn(90.0)?.looping())?;
    assert_at(figure.solvers().ankle(feet, 0)?, [0.0, 0.1, -0.1]);
    figure.anim.stop(layer)?;
    figure.anim.pose(&Serial);
    assert!(figure.world(0).rotation().abs_diff_eq(Quat::IDENTITY, 1e-6));
    assert_at(figure.solvers().ankle(feet, 0)?, [0.1, 0.1, 0.0]);

    // A layer that is played and sampled before the pose must go on moving after it.
    figure.anim.play(figure.id, Spin::new(Vec3::Y, 1.0))?;
    figure.solvers().ankle(feet, 0)?;
    figure.anim.pose(&Serial);
    figure.tick(0.5)?;
    assert_at(figure.world(0).local_z(), Quat::from_rotation_y(0.5) * Vec3::Z);
    Ok(())
}
