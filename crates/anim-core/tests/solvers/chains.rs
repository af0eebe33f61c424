//! FABRIK chains and their limits.

use std::f32::consts::FRAC_PI_2;

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::support::*;

#[test]
fn straight_chain_reaches_along_itself() -> Fallible {
    let (mut figure, tail) = Figure::with(&straight(&[1.0; 4]), Chain::new(0, 4))?;
    let miss = figure.reach(tail, Goal::at([2.5, 0.0, 0.0]))?.unwrap();
    assert!(miss < 0.004, "{miss}");
    assert_near(figure.at(4).distance([2.5, 0.0, 0.0].into()), miss, 1e-5);
    (0..4).for_each(|joint| assert_near(figure.at(joint).distance(figure.at(joint + 1)), 1.0, 1e-5));
    Ok(())
}

#[test]
fn chain_out_of_reach_points_at_the_goal() -> Fallible {
    let (mut figure, tail) = Figure::with(&straight(&[1.0; 4]), Chain::new(0, 4))?;
    for direction in [Vec3::X, Vec3::Y, Vec3::new(0.0, 0.6, -0.8)] {
        assert_near(figure.reach(tail, Goal::at(direction * 9.0))?.unwrap(), 5.0, 1e-4);
        assert_at(figure.at(4), direction * 4.0);
    }
    Ok(())
}

#[test]
fn chain_that_is_on_its_goal_keeps_its_bits() -> Fallible {
    let (mut figure, tail) = Figure::with(&straight(&[1.0; 4]), Chain::new(0, 4))?;
    figure.tick(0.0)?;
    let animated = figure.bits();
    figure.reach(tail, Goal::at([3.999, 0.0, 0.0]))?;
    assert_eq!(figure.bits(), animated);
    Ok(())
}

#[test]
fn limits_stop_a_bone_at_their_edge() -> Fallible {
    let rig = line_of([along_x(0.0).with_rotation(rz(10.0)), along_x(1.0)]);
    let (mut figure, bone) = Figure::with(&rig, Chain::new(0, 1).cone(0, 30f32.to_radians()))?;
    figure.reach(bone, Goal::at(Vec3::Y))?;
    assert_at(figure.at(1), rz(40.0) * Vec3::X);

    let (mut figure, bone) = Figure::with(&rig, Chain::new(0, 1).hinge(0, Vec3::Z, -20f32.to_radians(), FRAC_PI_2))?;
    for (target, reached) in [(50.0, 50.0), (-90.0, -10.0), (130.0, 100.0), (-150.0, 100.0)] {
        figure.reach(bone, Goal::at(rz(target) * Vec3::X + Vec3::Z))?;
        assert_at(figure.at(1), rz(reached) * Vec3::X);
    }
    Ok(())
}

#[test]
fn limited_chains_keep_their_limits_and_come_near_goals_within_them() -> Fallible {
    let (mut rng, mut misses) = (Rng::new(5), Vec::new());
    let chain = Chain::new(0, 4).cone(0, 1.2).hinge(1, Vec3::Z, 0.0, 2.0).cone(2, 0.6).hinge(3, Vec3::Y, -1.0, 0.3);
    let (mut figure, tail) = Figure::with(&straight(&[1.0; 4]), chain)?;
    for _ in 0..200 {
        // The end of a pose within the limits.
        let turns = [
            glam::Quat::from_rotation_arc(Vec3::X, rng.unit_quat().mul_vec3(Vec3::X).lerp(Vec3::X, 0.55).normalize()),
            rz(rng.range(0.0, 114.0)),
            ry(rng.range(-34.0, 34.0)),
            ry(rng.range(-57.0, 17.0)),
        ];
        let goal = turns.iter().rev().fold(Vec3::ZERO, |tip, &turn| turn * (Vec3::X + tip));
        misses.push(figure.reach(tail, Goal::at(goal))?.unwrap());

        let [first, second, third, fourth] = [0, 1, 2, 3].map(|joint| figure.joints().local(joint).unwrap().rotation);
        assert!(degrees_between(first * Vec3::X, Vec3::X).to_radians() < 1.2 + 1e-4);
        assert!(degrees_between(third * Vec3::X, Vec3::X).to_radians() < 0.6 + 1e-4);
        assert_at(second * Vec3::Z, Vec3::Z);
        assert_at(fourth * Vec3::Y, Vec3::Y);
        assert!((-1e-4..2.0001).contains(&(second * Vec3::X).y.atan2((second * Vec3::X).x)));
        assert!((-1.0001..0.3001).contains(&(fourth * Vec3::Z).x.atan2((fourth * Vec3::Z).z)));
    }
    misses.sort_by(f32::total_cmp);
    assert!(misses[100] < 0.004 && misses[180] < 0.04, "{:?}", [100, 150, 180, 190, 199].map(|rank| misses[rank]));
    Ok(())
}

#[test]
fn hinge_along_its_bone_turns_the_joints_below_it() -> Fallible {
    // A robot's arm: a column that spins, and a boom on top of it that is raised and lowered.
    let rig = line_of([along_x(0.0), Transform::from_position(Vec3::Y), along_x(1.0)]);
    let (mut figure, arm) =
        Figure::with(&rig, Chain::new(0, 2).hinge(0, Vec3::Y, -2.0, 3.0).hinge(1, Vec3::Z, -1.0, 1.0))?;
    for (spin, lift) in [(70.0, 20.0), (-40.0, -30.0)] {
        let target = Vec3::Y + ry(spin) * rz(lift) * Vec3::X;
        figure.reach(arm, Goal::at(target))?;
        assert!(figure.at(2).distance(target) <= 0.002, "{} is not {target}", figure.at(2));
    }
    Ok(())
}

#[test]
fn chain_passes_over_a_bone_of_no_length_and_turns_its_end() -> Fallible {
    let (mut figure, tail) = Figure::with(&straight(&[1.0, 0.0, 1.0, 1.0]), Chain::new(0, 4))?;
    assert!(figure.reach(tail, Goal::at([1.0, 1.5, 0.5]).rotation(ry(70.0)))?.unwrap() < 0.003);
    assert_at(figure.world(4).local_x(), ry(70.0) * Vec3::X);
    Ok(())
}
